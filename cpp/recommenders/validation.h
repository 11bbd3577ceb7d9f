#pragma once

#include "core/context.h"
#include "core/sparse_matrix.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// Users set aside for tuning and early stopping. Row i of `histories` and `targets` is one user.
struct HeldOutUsers {
  /// The other users' rows.
  SparseMatrix training;
  SparseMatrix histories;
  SparseMatrix targets;

  SHELFWISE_FIELDS(training, histories, targets)
};

/// Sets aside up to `count` users who have two items or more, and never more than half of all
/// users. A fifth of each one's items, and at least one, become targets. The same seed picks the
/// same users, so methods that are tuned apart can be compared.
HeldOutUsers holdOutUsers(const Context& context, const SparseMatrix& interactions, int count);

/// NDCG@cutoff of one user, whose history is left out of the ranking. It overwrites `scores`.
double ndcg(std::span<float> scores, SparseRow history, SparseRow targets, int cutoff);

/// Scores histories first … first + scores.rows − 1, as `Recommender::scoreBatch` does.
using BatchScorer = FunctionRef<void(int first, View scores)>;

/// The mean NDCG@cutoff over held-out users; 0 if there are none.
Task<double> meanNdcg(Context& context, const SparseMatrix& histories, const SparseMatrix& targets,
                      int cutoff, double workPerUser, BatchScorer scorer);
Task<double> meanNdcg(Context& context, const Recommender& model, const SparseMatrix& histories,
                      const SparseMatrix& targets, int cutoff);

/// How many histories to score at once: enough for a matrix product, within a few megabytes.
int scoringBatch(int items);

}  // namespace shelfwise
