#pragma once

#include "core/context.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// Scores what comes next. An event with `age` later ones counts h = confidence · (age +
/// 1)^−ageDecay, an entry of a set counts its confidence, and
///
///     score(b) = Σ h · (W[a,b] + factorWeight · n[b]^0.1 · cos(u[a], v[b]))
///
/// over the history's items a. With n the items' uses and M the transitions (transitions.h), W is
/// diag(n)^−0.5 · M, pruned, in units of its usual large weight. u and v are the left and right
/// singular vectors of
///
///     | diag(n)^−0.35 · M · diag(n)^−0.25   F |
///     | Fᵀ                                  0 |
///
/// where F holds the items' terms. The cosines carry a transition over to items that are merely
/// like its ends, which is most of what a sparse log can tell.
struct NextItemOptions {
  float ageDecay = 0;
  float distanceDecay = 0;
  float backwardWeight = 0;
  /// The most weights that are kept from one item to others.
  int neighbors = 0;
  /// 0 leaves the cosines out.
  int factors = 0;
  float factorWeight = 0;
  /// The size of F beside that of the transitions.
  float contentWeight = 0;
  /// Items × terms, or no columns.
  SparseMatrix terms;

  SHELFWISE_FIELDS(ageDecay, distanceDecay, backwardWeight, neighbors, factors, factorWeight,
                   contentWeight, terms)
};

Task<RecommenderPtr> trainNextItem(Context& context, const Log& log,
                                   const NextItemOptions& options);
RecommenderPtr loadNextItem(const Tensors& tensors);

/// A model from `trainNextItem` with other values of the two settings that need no training.
RecommenderPtr reweighNextItem(const Recommender& model, float ageDecay, float factorWeight);

}  // namespace shelfwise
