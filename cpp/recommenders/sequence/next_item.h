#pragma once

#include "core/context.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// Scores what comes next. With c an event's confidence, and t = (1 + its later events)^−ageDecay,
/// or 1 in a set,
///
///     score(b) = Σ c · (t^1.5 · W[a,b] + t · factorWeight · n[b]^0.15 · u[a]·v[b])
///
/// over the history's items a. With n the items' uses and M the transitions (transitions.h), W is
/// diag(n)^−0.5 · M, pruned, in units of its usual large weight. u and v are the left and right
/// singular vectors of
///
///     | diag(n)^−0.3 · M · diag(n)^−0.2     F |
///     | Fᵀ                                  0 |
///
/// where F holds the items' terms. The first quarter of a vector and the rest are scaled apart, so
/// that u·v is a mean of two cosines, one coarse and one fine. They carry a transition over to
/// items that are merely like its ends, which is most of what a sparse log can tell.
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
