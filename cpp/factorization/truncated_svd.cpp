#include "factorization/truncated_svd.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "kernels/cholesky.h"
#include "kernels/gemm.h"
#include "kernels/sparse_product.h"
#include "kernels/symmetric_eigen.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr int kSpareDirections = 8;
constexpr int kPowerIterations = 4;
/// A squared singular value below this share of the largest is rounding error.
constexpr float kNegligible = 1e-6F;
constexpr std::uint64_t kStream = 0x57D;

/// R⁻¹ for RᵀR = gram + a trace of its diagonal. The shift keeps dependent columns harmless.
Matrix inverseFactor(const Matrix& gram) {
  Matrix factor = gram;
  for (float shift = 1e-6F;; shift *= 16) {
    factor = gram;
    for (int i = 0; i < gram.rows; ++i) factor(i, i) += shift * gram(i, i) + 1e-20F;
    if (cholesky(factor)) break;
  }
  Matrix inverse(gram.rows, gram.rows);
  for (int i = gram.rows - 1; i >= 0; --i) {
    inverse(i, i) = 1;
    for (int j = i + 1; j < gram.rows; ++j)
      addScaled(inverse.row(i), -factor(i, j), inverse.row(j));
    scale(inverse.row(i), 1 / factor(i, i));
  }
  return inverse;
}

/// Cholesky QR, in place.
Task<> orthonormalize(Context& context, Matrix& basis) {
  const Matrix gram = co_await gramOfColumns(context, basis);
  require(allFinite(gram.values), "the basis is finite");
  const Matrix inverse = inverseFactor(gram);
  const auto transform = [&](int begin, int end, int /*thread*/) {
    // The factor is triangular, so a band of columns needs only the columns up to its last.
    constexpr int kBand = 32;
    const View rows = basis.view().rowRange(begin, end);
    Matrix result(rows.rows, rows.columns);
    for (int first = 0; first < rows.columns; first += kBand) {
      const int last = std::min(first + kBand, rows.columns);
      gemm(result.view().columnRange(first, last), rows.columnRange(0, last),
           inverse.view().block(0, first, last, last - first));
    }
    std::ranges::copy(result.values, rows.data);
  };
  co_await context.forRanges(basis.rows, 0.7 * basis.columns * basis.columns, transform, 128);
}

/// Multiplies by x or by xᵀ.
class Products {
 public:
  explicit Products(Rows x) : x_(x) {
    if (x.sparse != nullptr) byColumn_ = transposed(*x.sparse);
  }

  /// c = x · b
  Task<> forward(Context& context, Matrix& c, const Matrix& b) const {
    return x_.sparse != nullptr ? multiply(context, c, *x_.sparse, b)
                                : multiply(context, c, Operand(*x_.dense), Operand(b));
  }

  /// c = xᵀ · b
  Task<> backward(Context& context, Matrix& c, const Matrix& b) const {
    return x_.sparse != nullptr ? multiply(context, c, byColumn_, b)
                                : multiply(context, c, transpose(*x_.dense), Operand(b));
  }

 private:
  Rows x_;
  SparseMatrix byColumn_;
};

/// xᵀQ, where the orthonormal columns of Q span the leading left singular vectors.
Task<Matrix> sketch(Context& context, Rows x, const Products& products, int size,
                    const char* phase) {
  Matrix left(x.count, size);
  Matrix right(x.width, size);
  Random random = context.random(kStream);
  for (float& value : left.values) value = random.uniform() - 0.5F;
  for (int iteration = 0; iteration < kPowerIterations; ++iteration) {
    if (phase != nullptr) context.report(phase, iteration, kPowerIterations);
    // One side is enough to keep the columns apart, and the shorter side is cheaper.
    co_await products.backward(context, right, left);
    if (x.width < x.count) co_await orthonormalize(context, right);
    co_await products.forward(context, left, right);
    if (x.width >= x.count || iteration == kPowerIterations - 1) {
      co_await orthonormalize(context, left);
    }
  }
  co_await orthonormalize(context, left);
  co_await products.backward(context, right, left);
  if (phase != nullptr) context.report(phase, kPowerIterations, kPowerIterations);
  co_return std::move(right);
}

}  // namespace

Task<TruncatedSvd> truncatedSvd(Context& context, Rows x, int rank, const char* phase) {
  const int fullRank = std::min(x.count, x.width);
  rank = std::min(rank, fullRank);
  TruncatedSvd svd;
  svd.values.resize(rank);
  const Products products(x);
  if (rank > 0) {
    const int size = std::min(roundUp(rank + kSpareDirections), fullRank);
    const Matrix right = co_await sketch(context, x, products, size, phase);
    const Matrix gram = co_await gramOfColumns(context, right);
    const Eigenpairs pairs = symmetricEigen(gram);
    co_await context.spend(40.0 * size * size * size);

    Matrix rotation(size, rank);
    for (int j = 0; j < rank && pairs.values[j] > kNegligible * pairs.values[0]; ++j) {
      svd.values[j] = std::sqrt(pairs.values[j]);
      for (int i = 0; i < size; ++i) rotation(i, j) = pairs.vectors(i, j) / svd.values[j];
    }
    svd.terms = Matrix(x.width, rank);
    co_await multiply(context, svd.terms, Operand(right), Operand(rotation));
  }
  svd.documents = Matrix(x.count, rank);
  if (rank > 0) co_await products.forward(context, svd.documents, svd.terms);
  co_return std::move(svd);
}

}  // namespace shelfwise
