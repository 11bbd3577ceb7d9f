#pragma once

#include "core/context.h"
#include "factorization/rows.h"

namespace shelfwise {

/// The most directions that any method asks for. Past it, the eigen-solver outlasts a step.
constexpr int kLargestRank = 256;

/// x ≈ documents · termsᵀ
struct TruncatedSvd {
  /// The singular values, largest first. Those past the rank of x are 0, and so are their columns.
  Floats values;
  /// U · S, which is x · terms.
  Matrix documents;
  /// V, with orthonormal columns.
  Matrix terms;
};

/// The leading `rank` singular triplets, or as many as the shape allows, by randomised subspace
/// iteration (Halko, Martinsson and Tropp, 2011). It reports progress under `phase`, if given.
Task<TruncatedSvd> truncatedSvd(Context& context, Rows x, int rank, const char* phase = nullptr);

}  // namespace shelfwise
