#pragma once

#include "core/context.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// EASE (Steck, 2019) minimises ‖X − XB‖² + ‖Λ^½ B‖² with a zero diagonal. With P = (XᵀX + Λ)⁻¹,
/// B[i,j] = −P[i,j] / P[j,j]. Λ = regularization · I + popularityPenalty · diag(XᵀX), whose second
/// part is what dropout amounts to (EDLAE; Steck, 2020).
struct EaseOptions {
  float regularization = 0;
  float popularityPenalty = 0;
  /// The most weights that are kept in a row of B.
  int neighbors = 0;
  /// Inverts the whole of the smaller Gram matrix, and not blocks of similar items.
  bool exact = true;

  SHELFWISE_FIELDS(regularization, popularityPenalty, neighbors, exact)
};

Task<RecommenderPtr> trainEase(Context& context, const Log& log, EaseOptions options);

/// Steck's approximation (Markov random fields for collaborative filtering, 2019). Starting from
/// the most popular, an item that has no weights yet forms a block with those most like it. The
/// block's own inverse gives the weights of that item, and of the nearer half of the others.
Task<SparseMatrix> easeByBlocks(Context& context, const SparseMatrix& x, const SparseMatrix& byItem,
                                const Floats& ridges, int neighbors, int blockSize);

}  // namespace shelfwise
