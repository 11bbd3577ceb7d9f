#pragma once

#include <span>

#include "core/context.h"
#include "core/matrix.h"
#include "kernels/gemm.h"

namespace shelfwise {

/// Replaces a symmetric matrix, of which it reads the upper triangle, by the upper triangular R
/// with RᵀR = a. It runs on the calling thread, in n³ / 6 multiply-adds. False means that the
/// matrix is not positive definite to working precision, and leaves it spoilt.
[[nodiscard]] bool cholesky(View a);

/// x ← (RᵀR)⁻¹ · x, for the factor that `cholesky` left.
void solveCholesky(ConstView factor, std::span<float> x);

/// Inverts a positive definite matrix in place, reading its upper triangle and writing both. It
/// takes n³ / 2 multiply-adds, nearly all in `gemm`. False means what it does for `cholesky`.
/// The lower precision suits a matrix that is well conditioned once its diagonal is scaled to 1.
Task<bool> invert(Context& context, View a, Precision precision = Precision::kFloat);

/// aᵀa on all threads.
Task<Matrix> gramOfColumns(Context& context, ConstView a);

}  // namespace shelfwise
