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
  /// Works from the whole Gram matrix, and not from blocks of similar items.
  bool exact = true;

  SHELFWISE_FIELDS(regularization, sparsity, neighbors, exact)
};

Task<RecommenderPtr> trainSlim(Context& context, const Log& log, SlimOptions options);

/// Regresses each item on the other members of its block alone: see blocks.h.
Task<SparseMatrix> slimByBlocks(Context& context, const SparseMatrix& x, const SparseMatrix& byItem,
                                SlimOptions options, int nearest);

}  // namespace shelfwise
