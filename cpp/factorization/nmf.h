#pragma once

#include "core/context.h"
#include "core/matrix.h"
#include "core/sparse_matrix.h"

namespace shelfwise {

struct NmfOptions {
  int components = 0;
  /// The most sweeps. It stops sooner when the loss has settled.
  int iterations = 0;
  /// Terms × components to start from, in place of the SVD. A column of zeros starts at random.
  const Matrix* start = nullptr;
};

/// x ≈ documents · termsᵀ, with both factors non-negative.
struct Factorization {
  /// Documents × components.
  Matrix documents;
  /// Terms × components. Each column has unit length, or is zero if x has no use for it.
  Matrix terms;
  /// ‖x − documents · termsᵀ‖² / ‖x‖².
  float loss = 0;
  int iterations = 0;
};

/// Minimises the squared error by HALS (Cichocki and Phan, 2009) from an NNDSVDa start (Boutsidis
/// and Gallopoulos, 2008). `x` is non-negative, usually tf-idf.
Task<Factorization> factorize(Context& context, const SparseMatrix& x, const NmfOptions& options);

/// The non-negative least-squares weights of each row of `x` on fixed `terms`. A row's weights do
/// not depend on the other rows, and an empty row's are zero.
Task<Matrix> inferFactors(Context& context, const SparseMatrix& x, const Matrix& terms);

}  // namespace shelfwise
