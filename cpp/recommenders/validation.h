#pragma once

#include "core/context.h"
#include "core/sparse_matrix.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// What settings are tuned on. Row i of `histories` and `targets` is one user, and `training` has
/// none of the targets.
struct Split {
  LogPtr training;
  LogPtr histories;
  SparseMatrix targets;

  SHELFWISE_FIELDS(training, histories, targets)
};

/// Sets aside up to `count` users who have two items or more, and never more than half of those. A
/// fifth of each one's items, and at least one, become targets. Where the log's weights fall with
/// age, they are among its latest users. The same seed picks the same users, so methods that are
/// tuned apart can be compared.
Split holdOutUsers(const Context& context, const Log& log, int count);

/// Holds out the last new item of up to `count` users, and whatever they did after it. They are
/// drawn from the `pool` users, of those who have two items, who were active last.
Split holdOutLastItems(const Context& context, const Log& log, int count, int pool);

/// NDCG@cutoff of one user, whose history is left out of the ranking. It overwrites `scores`.
double ndcg(std::span<float> scores, SparseRow history, SparseRow targets, int cutoff);

/// Scores histories first … first + scores.rows − 1, as `Recommender::scoreBatch` does.
using BatchScorer = FunctionRef<void(int first, View scores)>;

/// NDCG@cutoff of each held-out user.
Task<Floats> ndcgByUser(Context& context, const SparseMatrix& histories,
                        const SparseMatrix& targets, int cutoff, double workPerUser,
                        BatchScorer scorer);
Task<Floats> ndcgOfModel(Context& context, const Recommender& model, const Log& histories,
                         const SparseMatrix& targets, int cutoff);

/// The mean NDCG@cutoff at each of `weights`: see `Recommender::scoreByWeight`.
Task<Floats> ndcgByWeight(Context& context, const Recommender& model, const Log& histories,
                          const SparseMatrix& targets, int cutoff, const Floats& weights);

/// How many histories to score at once: enough for a matrix product, within a few megabytes.
int scoringBatch(int items);

}  // namespace shelfwise
