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

/// Regresses each item on the other members of its block alone: see blocks.h.
Task<SparseMatrix> easeByBlocks(Context& context, const SparseMatrix& x, const SparseMatrix& byItem,
                                const Floats& ridges, int neighbors, int nearest);

}  // namespace shelfwise
