#include "recommenders/linear/least_squares.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/error.h"
#include "kernels/cholesky.h"
#include "kernels/gemm.h"
#include "kernels/symmetric_eigen.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// The sums of the lanes of four vectors, as the lanes of one.
Float4 sumEach(Float4 a, Float4 b, Float4 c, Float4 d) {
  const Float4 ab =
      __builtin_shufflevector(a, b, 0, 4, 1, 5) + __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Float4 cd =
      __builtin_shufflevector(c, d, 0, 4, 1, 5) + __builtin_shufflevector(c, d, 2, 6, 3, 7);
  return __builtin_shufflevector(ab, cd, 0, 1, 4, 5) + __builtin_shufflevector(ab, cd, 2, 3, 6, 7);
}

/// out += Σ (base + w · (target + slope · x·y)) · y over a row's entries w and their vectors y.
/// Four entries at a time share each load of x and each store of `out`.
void addEntries(std::span<float> out, std::span<const float> x, SparseRow row, ConstView others,
                float base, float target, float slope) {
  const int size = sizeOf(out);
  const int whole = size / kLanes * kLanes;
  float* to = out.data();
  const float* from = x.data();
  int at = 0;
  for (; at + 4 <= row.size(); at += 4) {
    const float* a = others.row(row.indices[at]).data();
    const float* b = others.row(row.indices[at + 1]).data();
    const float* c = others.row(row.indices[at + 2]).data();
    const float* d = others.row(row.indices[at + 3]).data();
    std::array<Float4, 4> sums = {};
    for (int j = 0; j < whole; j += kLanes) {
      const Float4 lanes = load(from + j);
      sums[0] += lanes * load(a + j);
      sums[1] += lanes * load(b + j);
      sums[2] += lanes * load(c + j);
      sums[3] += lanes * load(d + j);
    }
    Float4 products = sumEach(sums[0], sums[1], sums[2], sums[3]);
    for (int j = whole; j < size; ++j) products += from[j] * Float4{a[j], b[j], c[j], d[j]};

    const Float4 weights = base + load(&row.values[at]) * (target + slope * products);
    const Float4 wa = splat(weights[0]);
    const Float4 wb = splat(weights[1]);
    const Float4 wc = splat(weights[2]);
    const Float4 wd = splat(weights[3]);
    for (int j = 0; j < whole; j += kLanes) {
      store(to + j, load(to + j) + ((wa * load(a + j) + wb * load(b + j)) +
                                    (wc * load(c + j) + wd * load(d + j))));
    }
    for (int j = whole; j < size; ++j) to[j] += sumLanes(weights * Float4{a[j], b[j], c[j], d[j]});
  }
  for (; at < row.size(); ++at) {
    const auto y = others.row(row.indices[at]);
    addScaled(out, base + row.values[at] * (target + slope * dot(x, y)), y);
  }
}

/// Solves rows by conjugate gradients, in a basis where the other side's Gram matrix is diagonal.
/// The unobserved cells then cost one multiplication for each factor, and are the preconditioner.
class RowSolver {
 public:
  RowSolver(ConstView others, const Floats& spectrum, RowObjective objective, int steps)
      : others_(others),
        spectrum_(spectrum),
        objective_(objective),
        steps_(steps),
        scratch_(5, others.columns) {}

  /// `prior` is empty for zero.
  void improve(std::span<float> x, SparseRow row, std::span<const float> prior) {
    const int size = sizeOf(x);
    const auto diagonal = scratch_.row(0);
    const auto residual = scratch_.row(1);
    const auto scaled = scratch_.row(2);
    const auto direction = scratch_.row(3);
    const auto product = scratch_.row(4);
    const float ridge = objective_.ridgeFor(row.size());
    const float unobserved = objective_.unobserved;
    const float observed = objective_.observed;
    for (int j = 0; j < size; ++j) diagonal[j] = unobserved * spectrum_[j] + ridge;
    for (int j = 0; j < size; ++j) residual[j] = -diagonal[j] * x[j];
    if (!prior.empty()) addScaled(residual, ridge, prior);
    addEntries(residual, x, row, others_, unobserved, observed, -observed);

    float previous = 0;
    for (int step = 0; step < steps_; ++step) {
      for (int j = 0; j < size; ++j) scaled[j] = residual[j] / diagonal[j];
      const float error = dot(residual, scaled);
      if (!(error > kSolved)) return;
      if (step > 0) addScaled(scaled, error / previous, direction);
      std::ranges::copy(scaled, direction.begin());
      previous = error;

      for (int j = 0; j < size; ++j) product[j] = diagonal[j] * direction[j];
      addEntries(product, direction, row, others_, 0, 0, observed);
      const float length = error / dot(direction, product);
      addScaled(x, length, direction);
      addScaled(residual, -length, product);
    }
  }

 private:
  /// Stopping here also keeps factors that decay to nothing out of the slow subnormal range.
  static constexpr float kSolved = 1e-12F;

  ConstView others_;
  const Floats& spectrum_;
  RowObjective objective_;
  int steps_;
  Matrix scratch_;
};

/// vectors ← vectors · basis
Task<> rotate(Context& context, View vectors, Operand basis) {
  constexpr int kRowsAtOnce = 128;
  const auto rotateRows = [&](int begin, int end, int /*thread*/) {
    Matrix rotated(end - begin, vectors.columns);
    gemm(rotated, vectors.rowRange(begin, end), basis);
    std::ranges::copy(rotated.values, vectors.row(begin).data());
  };
  co_await context.forRanges(vectors.rows, 1.0 * basis.rows * basis.rows, rotateRows, kRowsAtOnce);
}

/// Improves `vectors` with `others` fixed. Both, and `basis`, are turned to the new basis.
Task<> solveSide(Context& context, const SparseMatrix& entries, Matrix& vectors, Matrix& others,
                 Matrix& basis, RowObjective objective, const Matrix* prior, int steps) {
  const int size = others.columns;
  const Matrix gram = co_await gramOfColumns(context, others);
  if (!allFinite(gram.values)) {
    throw Error("diverged", "The factors grew without bound. Raise the regularization.");
  }
  Eigenpairs pairs = symmetricEigen(gram);
  co_await context.spend(40.0 * size * size * size);
  // Rounding can leave the eigenvalues of a singular matrix below zero.
  const float least = 1e-7F * pairs.values[0] + 1e-12F;
  for (float& value : pairs.values) value = std::max(value, least);
  co_await rotate(context, others, pairs.vectors);
  co_await rotate(context, vectors, pairs.vectors);
  co_await rotate(context, basis, pairs.vectors);

  const auto solveRows = [&](int begin, int end, int /*thread*/) {
    RowSolver solver(others, pairs.values, objective, steps);
    Matrix priors(end - begin, prior != nullptr ? size : 0);
    if (prior != nullptr) gemm(priors, prior->view().rowRange(begin, end), basis);
    for (int i = begin; i < end; ++i) {
      const SparseRow row = entries.row(i);
      if (!row.empty()) solver.improve(vectors.row(i), row, priors.row(i - begin));
    }
  };
  const double rowEntries = 1.0 * entries.entries() / std::max(entries.rows, 1);
  const double work =
      (steps + 1) * (rowEntries + 4) * 4 * size + (prior != nullptr ? size * size : 0);
  co_await context.forRanges(entries.rows, work, solveRows, prior != nullptr ? 32 : 1);
}

void clearEmptyRows(Matrix& vectors, const SparseMatrix& entries) {
  for (int i = 0; i < entries.rows; ++i) {
    if (entries.row(i).empty()) std::ranges::fill(vectors.row(i), 0.0F);
  }
}

}  // namespace

Task<Factors> alternate(Context& context, const SparseMatrix& interactions, Factors start,
                        Alternation settings) {
  auto& users = start.users;
  auto& items = start.items;
  const int size = items.columns;
  const Matrix* prior = settings.itemPrior;
  if (users.rows == 0) users = Matrix(interactions.rows, size);
  require(size > 0 && users.rows == interactions.rows && users.columns == size &&
              items.rows == interactions.columns &&
              (prior == nullptr || (prior->rows == items.rows && prior->columns == size)),
          "the factors fit the interactions");

  const SparseMatrix byItem = transposed(interactions);
  co_await context.spend(4 * kScalarWork * interactions.entries());
  // Rows without entries stay zero until the end, which keeps them out of the Gram matrices.
  clearEmptyRows(users, interactions);
  clearEmptyRows(items, byItem);
  Matrix basis(size, size);
  for (int j = 0; j < size; ++j) basis(j, j) = 1;

  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    if (settings.phase != nullptr) context.report(settings.phase, epoch, settings.epochs);
    co_await solveSide(context, interactions, users, items, basis, settings.users, nullptr,
                       settings.steps);
    co_await solveSide(context, byItem, items, users, basis, settings.items, prior, settings.steps);
  }
  if (settings.phase != nullptr) context.report(settings.phase, settings.epochs, settings.epochs);

  co_await rotate(context, users, transpose(basis));
  co_await rotate(context, items, transpose(basis));
  for (int i = 0; i < items.rows && prior != nullptr; ++i) {
    if (byItem.row(i).empty()) std::ranges::copy(prior->row(i), items.row(i).begin());
  }
  co_return std::move(start);
}

}  // namespace shelfwise
