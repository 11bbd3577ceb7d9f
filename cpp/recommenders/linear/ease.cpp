#include "recommenders/linear/ease.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "kernels/cholesky.h"
#include "kernels/sparse_gram.h"
#include "kernels/vector.h"
#include "recommenders/linear/blocks.h"
#include "recommenders/linear/item_weights.h"

namespace shelfwise {
namespace {

/// The least ridge, as a share of the Gram diagonal, that single precision can invert with.
constexpr float kLeastPenalty = 1e-4F;
/// With a ridge of this share of the diagonal, 16-bit products move no weight by more than 10⁻³ of
/// the largest, which is finer than a saved model's rounding.
constexpr float kLeastFixedPenalty = 0.05F;

/// Inverts `matrix` with `ridges` added to its diagonal.
Task<> invertOrFail(Context& context, Matrix& matrix, const Floats& ridges) {
  Precision precision = Precision::kFixed;
  for (int i = 0; i < matrix.rows; ++i) {
    if (ridges[i] < kLeastFixedPenalty * matrix(i, i)) precision = Precision::kFloat;
    matrix(i, i) += ridges[i];
  }
  context.report("solving", 1, 3);
  const bool inverted = co_await invert(context, matrix, precision);
  context.report("solving", 2, 3);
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
  co_await invertOrFail(context, inverse, ridges);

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
  const Floats ones(x.rows, 1);
  co_await invertOrFail(context, kernel, ones);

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

Task<SparseMatrix> easeByBlocks(Context& context, const SparseMatrix& x, const SparseMatrix& byItem,
                                const Floats& ridges, int neighbors, int nearest) {
  RowCollector byTarget(x.columns, x.columns);
  const auto workOf = [](const Block& block) {
    const double size = sizeOf(block.members);
    return size * size * (size / 3 + 4 * sizeOf(block.owned));
  };
  const auto solve = [&](const Block& block, View factor) {
    const auto& [members, owned] = block;
    for (int i = 0; i < factor.rows; ++i) factor(i, i) += ridges[members[i]];
    if (!cholesky(factor))
      throw Error("diverged", "A block is singular. Raise the regularization.");
    for (const int place : owned) {
      Floats column(members.size());
      column[place] = 1;
      solveCholesky(factor, column);
      scale(column, -1 / std::exchange(column[place], 0.0F));
      byTarget.keepLargest(members[place], 2 * std::min(neighbors, factor.rows), column, members);
    }
  };
  co_await solveInBlocks(context, x, byItem, nearest, workOf, solve);
  co_return co_await bySource(context, byTarget.join(), neighbors);
}

Task<RecommenderPtr> trainEase(Context& context, const Log& log, EaseOptions options) {
  const SparseMatrix x = Confidence()(log.sets);
  const SparseMatrix byItem = transposed(x);
  co_await context.spend(4 * kScalarWork * x.entries());
  Floats ridges(x.columns);
  for (int i = 0; i < x.columns; ++i) {
    const float diagonal = dot(byItem.row(i).values, byItem.row(i).values);
    ridges[i] = std::max(options.regularization + options.popularityPenalty * diagonal,
                         kLeastPenalty * (diagonal + 1));
  }
  const int neighbors = options.neighbors;
  if (!options.exact) {
    const int nearest = std::clamp(neighbors, 48, 128);
    co_return makeItemWeights(
        co_await easeByBlocks(context, x, byItem, ridges, neighbors, nearest));
  }
  context.report("solving", 0, 3);
  Task<SparseMatrix> solving = x.rows < x.columns
                                   ? easeByUsers(context, x, byItem, ridges, neighbors)
                                   : easeByItems(context, x, byItem, ridges, neighbors);
  SparseMatrix weights = co_await solving;
  context.report("solving", 3, 3);
  co_return makeItemWeights(std::move(weights));
}

}  // namespace shelfwise
