#pragma once

#include "core/context.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// SLIM (Ning and Karypis, 2011). The weights w of item j minimise
///
///     ½ ‖x_j − Xw‖² + ½ · regularization · ‖w‖² + sparsity · ‖w‖₁,   w ≥ 0,   w[j] = 0.
struct SlimOptions {
  float regularization = 0;
  float sparsity = 0;
  /// The most weights that are kept from one item to others.
  int neighbors = 0;

  SHELFWISE_FIELDS(regularization, sparsity, neighbors)
};

Task<RecommenderPtr> trainSlim(Context& context, const Log& log, SlimOptions options);

}  // namespace shelfwise
