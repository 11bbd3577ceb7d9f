#pragma once

#include "core/context.h"
#include "kernels/symmetric_eigen.h"

namespace shelfwise {

/// Up to `count` of the largest eigenvalues of a symmetric matrix, by Lanczos' method with full
/// reorthogonalisation. Unlike power iteration, it resolves those that barely lead the rest.
Task<Eigenpairs> largestEigenpairs(Context& context, const Matrix& matrix, int count);

}  // namespace shelfwise
