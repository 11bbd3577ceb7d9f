#pragma once

#include "core/context.h"
#include "recommenders/private/noise.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// All of it follows from the two noisy sums of releases.h.
struct PrivateModel {
  /// An estimate of the number of users.
  float users = 0;
  /// For each item, an estimate of Σ 1 / √(the user's items).
  Floats counts;
  /// The items that stand clear of the noise, in rising order.
  Ints members;
  /// Of the `members`. Null where the noise leaves nothing but popularity.
  RecommenderPtr factors;

  SHELFWISE_FIELDS(users, counts, members, factors)
};

/// An (ε, δ)-private model of `log`, whose rows are users and whose values are not read. The
/// factors are those eigenvectors of the members' noisy pairs that noise alone would not give.
Task<PrivateModel> trainPrivate(Context& context, const SparseMatrix& log, double epsilon,
                                double delta, BitSource source);

}  // namespace shelfwise
