#include "recommenders/linear/ease.h"

#include <algorithm>

#include "core/error.h"
#include "kernels/cholesky.h"
#include "kernels/sparse_gram.h"
#include "kernels/vector.h"
#include "recommenders/linear/item_weights.h"

namespace shelfwise {
namespace {

constexpr int kBlockSize = 384;
/// The least ridge, as a share of the Gram diagonal, that single precision can invert with.
constexpr float kLeastPenalty = 1e-4F;

Task<> invertOrFail(Context& context, Matrix& matrix) {
  const bool inverted = co_await invert(context, matrix);
  if (!inverted) throw Error("diverged", "The Gram matrix is singular. Raise the regularization.");
}

/// Turns row i of P into row i of B. `factors` holds −1 / P[j,j].
void keepWeights(RowCollector& weights, int item, std::span<float> row, const Floats& factors,
                 int neighbors) {
  for (int j = 0; j < sizeOf(row); ++j) row[j] *= factors[j];
  row[item] = 0;
  weights.keepLargest(item, neighbors, row);
}

Task<SparseMatrix> easeByItems(Context& context, const SparseMatrix& x, const SparseMatrix& byItem,
                               const Floats& ridges, int neighbors) {
  const int items = x.columns;
  Matrix inverse = co_await symmetricProduct(context, byItem, x, Triangles::kUpper);
  for (int i = 0; i < items; ++i) inverse(i, i) += ridges[i];
  context.report("solving", 1, 3);
  co_await invertOrFail(context, inverse);
  context.report("solving", 2, 3);

  Floats factors(items);
  for (int j = 0; j < items; ++j) factors[j] = -1 / inverse(j, j);
  RowCollector weights(items, items);
  const auto keepRows = [&](int begin, int end, int /*thread*/) {
    for (int i = begin; i < end; ++i) keepWeights(weights, i, inverse.row(i), factors, neighbors);
  };
  co_await context.forRanges(items, 6 * kScalarWork * items, keepRows);
  inverse = Matrix();
  co_return weights.join();
}

/// Woodbury's identity. With Z = XΛ⁻¹ and K = (I + XZᵀ)⁻¹, P = Λ⁻¹ − ZᵀKZ.
Task<SparseMatrix> easeByUsers(Context& context, const SparseMatrix& x, SparseMatrix zByItem,
                               const Floats& ridges, int neighbors) {
  constexpr int kItemsAtOnce = 32;
  const int items = x.columns;
  for (int i = 0; i < items; ++i) scale(zByItem.rowValues(i), 1 / ridges[i]);
  Matrix kernel = co_await symmetricProduct(context, x, zByItem, Triangles::kUpper);
  for (int u = 0; u < x.rows; ++u) kernel(u, u) += 1;
  context.report("solving", 1, 3);
  co_await invertOrFail(context, kernel);
  context.report("solving", 2, 3);

  Floats factors(items);
  const auto findDiagonal = [&](int begin, int end, int /*thread*/) {
    for (int j = begin; j < end; ++j) {
      const SparseRow z = zByItem.row(j);
      double product = 0;
      for (int at = 0; at < z.size(); ++at)
        product += z.values[at] * dot(z, kernel.row(z.indices[at]));
      // P[j,j] is at least 1 / (XᵀX + Λ)[j,j], which rounding must not undo.
      const double least = 1 / (dot(z.values, z.values) * ridges[j] * ridges[j] + ridges[j]);
      factors[j] = static_cast<float>(-1 / std::max(1 / ridges[j] - product, least));
    }
  };
  const double usersPerItem = 1.0 * x.entries() / items;
  co_await context.forRanges(items, 4 * usersPerItem * x.rows, findDiagonal);

  RowCollector weights(items, items);
  const auto findRows = [&](int begin, int end, int /*thread*/) {
    Matrix left(end - begin, x.rows);
    for (int i = begin; i < end; ++i) addRows(left.row(i - begin), zByItem.row(i), kernel);
    const Matrix byUser = transposed(left);
    Matrix columns(items, end - begin);
    for (int j = 0; j < items; ++j) addRows(columns.row(j), zByItem.row(j), byUser);
    Matrix rows = transposed(columns);
    scale(rows.values, -1);
    for (int i = begin; i < end; ++i)
      keepWeights(weights, i, rows.row(i - begin), factors, neighbors);
  };
  const double work = 4 * usersPerItem * x.rows + 2.0 * x.entries() + 6 * kScalarWork * items;
  co_await context.forRanges(items, work, findRows, kItemsAtOnce);
  co_return weights.join();
}

}  // namespace

Task<RecommenderPtr> trainEase(Context& context, const Log& log, EaseOptions options) {
  context.report("solving", 0, 3);
  const SparseMatrix x = Confidence()(log.sets);
  const SparseMatrix byItem = transposed(x);
  Floats ridges(x.columns);
  for (int i = 0; i < x.columns; ++i) {
    const float diagonal = dot(byItem.row(i).values, byItem.row(i).values);
    ridges[i] = std::max(options.regularization + options.popularityPenalty * diagonal,
                         kLeastPenalty * (diagonal + 1));
  }
  Task<SparseMatrix> solving = [&] {
    const int neighbors = options.neighbors;
    if (!options.exact) return easeByBlocks(context, x, byItem, ridges, neighbors, kBlockSize);
    if (x.rows < x.columns) return easeByUsers(context, x, byItem, ridges, neighbors);
    return easeByItems(context, x, byItem, ridges, neighbors);
  }();
  SparseMatrix weights = co_await solving;
  context.report("solving", 3, 3);
  co_return makeItemWeights(std::move(weights));
}

}  // namespace shelfwise
