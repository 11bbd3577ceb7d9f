#include "kernels/cholesky.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// The rows eliminated at once, which is the depth of each product.
constexpr int kPivotRows = 128;
/// The widest piece of a product that one thread takes.
constexpr int kTileColumns = 512;

/// y −= Σ weights(k, 0) · rows.row(k), with the sums held in registers.
void subtractRows(float* y, ConstView weights, ConstView rows) {
  int j = 0;
  for (; j + 4 * kLanes <= rows.columns; j += 4 * kLanes) {
    Float4 a = {};
    Float4 b = {};
    Float4 c = {};
    Float4 d = {};
    const float* from = rows.data + j;
    for (int k = 0; k < rows.rows; ++k, from += rows.stride) {
      const Float4 weight = splat(weights(k, 0));
      a += weight * load(from);
      b += weight * load(from + 4);
      c += weight * load(from + 8);
      d += weight * load(from + 12);
    }
    store(y + j, load(y + j) - a);
    store(y + j + 4, load(y + j + 4) - b);
    store(y + j + 8, load(y + j + 8) - c);
    store(y + j + 12, load(y + j + 12) - d);
  }
  for (; j + kLanes <= rows.columns; j += kLanes) {
    Float4 total = {};
    for (int k = 0; k < rows.rows; ++k) total += weights(k, 0) * load(&rows(k, j));
    store(y + j, load(y + j) - total);
  }
  for (; j < rows.columns; ++j) {
    float total = 0;
    for (int k = 0; k < rows.rows; ++k) total += weights(k, 0) * rows(k, j);
    y[j] -= total;
  }
}

/// `subtractRows` for the four rows of `y` at once, with a column of `weights` for each. The
/// columns are a multiple of eight.
void subtractFromFour(View y, ConstView weights, ConstView rows) {
  for (int j = 0; j < rows.columns; j += 2 * kLanes) {
    std::array<std::array<Float4, 2>, kLanes> sums = {};
    const float* from = rows.data + j;
    const float* by = weights.data;
    for (int k = 0; k < rows.rows; ++k, from += rows.stride, by += weights.stride) {
      const Float4 left = load(from);
      const Float4 right = load(from + kLanes);
#pragma GCC unroll 4
      for (int i = 0; i < kLanes; ++i) {
        sums[i][0] += by[i] * left;
        sums[i][1] += by[i] * right;
      }
    }
#pragma GCC unroll 4
    for (int i = 0; i < kLanes; ++i) {
      float* to = &y(i, j);
      store(to, load(to) - sums[i][0]);
      store(to + kLanes, load(to + kLanes) - sums[i][1]);
    }
  }
}

/// R⁻ᵀ, which is lower triangular, by forward substitution.
Matrix inverseTranspose(ConstView factor) {
  Matrix result(factor.rows, factor.rows);
  for (int i = 0; i < factor.rows; ++i) {
    const int width = std::min(roundUp(i), factor.rows);
    subtractRows(&result(i, 0), factor.block(0, i, i, 1), result.view().block(0, 0, i, width));
    result(i, i) = 1;
    scale(result.row(i).first(i + 1), 1 / factor(i, i));
  }
  return result;
}

struct Tile {
  int row;
  int column;
  int rows;
  int columns;
};

/// Covers the upper triangle, less the rows and columns pivot … pivotEnd − 1.
std::vector<Tile> tilesAround(int size, int pivot, int pivotEnd) {
  std::vector<Tile> tiles;
  for (int i = 0; i < size; i += kPivotRows) {
    if (i == pivot) continue;
    const int rows = std::min(kPivotRows, size - i);
    const auto cover = [&](int begin, int end) {
      for (int j = begin; j < end; j += kTileColumns) {
        tiles.push_back({i, j, rows, std::min(kTileColumns, end - j)});
      }
    };
    cover(i, pivot);
    cover(std::max(i, pivotEnd), size);
  }
  return tiles;
}

void copyTransposed(View to, ConstView from) {
  for (int i = 0; i < to.rows; ++i) {
    for (int j = 0; j < to.columns; ++j) to(i, j) = from(j, i);
  }
}

/// One block step of the sweep operator (Goodnight, 1979). With the pivot block D = RᵀR and the
/// rest of its rows C, it sets W = R⁻ᵀC, and then A −= WᵀW, C = R⁻¹W and D = −D⁻¹. Sweeping every
/// block leaves −A⁻¹. This costs what factoring, inverting and multiplying do, in even steps.
Task<bool> sweep(Context& context, View a, int pivot, View scratch, Precision precision) {
  const int size = a.rows;
  const int depth = std::min(kPivotRows, size - pivot);
  const View block = a.block(pivot, pivot, depth, depth);
  if (!cholesky(block)) co_return false;
  const Matrix root = inverseTranspose(block);
  gemm(block, transpose(root), root, -1);

  // Wᵀ, whose rows are read in one piece.
  const View whitened = scratch.columnRange(0, depth);
  const auto solvePanels = [&](int begin, int end, int /*thread*/) {
    for (int j = begin * kPivotRows; j < std::min(end * kPivotRows, size); j += kPivotRows) {
      const int width = std::min(kPivotRows, size - j);
      const View panel = whitened.rowRange(j, j + width);
      if (j < pivot) {
        const View above = a.block(j, pivot, width, depth);
        gemm(panel, above, transpose(root));
        gemm(above, panel, root);
      } else if (j > pivot) {
        const View beside = a.block(pivot, j, depth, width);
        gemm(panel, transpose(beside), transpose(root));
        gemm(beside, transpose(root), transpose(panel));
      }
    }
  };
  const int panels = roundUp(size, kPivotRows) / kPivotRows;
  co_await context.forRanges(panels, 2.0 * depth * depth * kPivotRows, solvePanels);

  const std::vector<Tile> tiles = tilesAround(size, pivot, pivot + depth);
  // A product goes down the columns, which in a large matrix would miss the cache at every row.
  std::vector<Matrix> products(tiles.empty() ? 0 : context.threads(),
                               Matrix(kPivotRows, kTileColumns + kLanes));
  const auto update = [&](int begin, int end, int thread) {
    for (const Tile& tile : std::span(tiles).subspan(begin, end - begin)) {
      const View part = products[thread].view().block(0, 0, tile.rows, tile.columns);
      gemm(part, whitened.rowRange(tile.row, tile.row + tile.rows),
           transpose(whitened.rowRange(tile.column, tile.column + tile.columns)), 1, 0, precision);
      const View target = a.block(tile.row, tile.column, tile.rows, tile.columns);
      for (int i = 0; i < tile.rows; ++i) addScaled(target.row(i), -1, part.row(i));
    }
  };
  const double work = 0.5 * size * size * depth;
  co_await context.forRanges(sizeOf(tiles), work / std::max(sizeOf(tiles), 1), update);
  co_return true;
}

}  // namespace

bool cholesky(View a) {
  for (int first = 0; first < a.rows; first += kLanes) {
    const View group = a.block(first, first, std::min(kLanes, a.rows - first), a.columns - first);
    // Whole groups of lanes touch a few cells below the diagonal, which are cleared after.
    const int left = a.columns - roundUp(group.columns, 2 * kLanes);
    const int done = group.rows == kLanes && left >= 0 ? first : 0;
    if (done > 0) {
      subtractFromFour(a.block(first, left, kLanes, a.columns - left),
                       a.block(0, first, first, kLanes), a.block(0, left, first, a.columns - left));
    }
    for (int i = 0; i < group.rows; ++i) {
      float* row = &group(i, 0);
      const ConstView above = a.block(done, first, first + i - done, group.columns);
      subtractRows(row, above.columnRange(i, i + 1), above);
      if (!(row[i] > 0)) return false;
      std::ranges::fill(a.row(first + i).first(first + i), 0.0F);
      scale(group.row(i).subspan(i), 1 / std::sqrt(row[i]));
    }
  }
  return true;
}

void solveCholesky(ConstView factor, std::span<float> x) {
  for (int i = 0; i < factor.rows; ++i) {
    x[i] /= factor(i, i);
    addScaled(x.subspan(i + 1), -x[i], factor.row(i).subspan(i + 1));
  }
  for (int i = factor.rows - 1; i >= 0; --i) {
    x[i] = (x[i] - dot(x.subspan(i + 1), factor.row(i).subspan(i + 1))) / factor(i, i);
  }
}

Task<bool> invert(Context& context, View a, Precision precision) {
  const int size = a.rows;
  Matrix scratch(size, std::min(kPivotRows, size));
  for (int pivot = 0; pivot < size; pivot += kPivotRows) {
    const bool swept = co_await sweep(context, a, pivot, scratch, precision);
    if (!swept) co_return false;
  }
  // Each band of rows owns its part of the upper triangle and the mirror image of that.
  constexpr int kBand = 16;
  const auto negateAndMirror = [&](int begin, int end, int /*thread*/) {
    for (int first = begin; first < end; first += kBand) {
      const int last = std::min(first + kBand, end);
      for (int i = first; i < last; ++i) {
        scale(a.row(i).subspan(i), -1);
        for (int j = i + 1; j < last; ++j) a(j, i) = a(i, j);
      }
      if (last == size) break;
      copyTransposed(a.block(last, first, size - last, last - first),
                     a.block(first, last, last - first, size - last));
    }
  };
  co_await context.forRanges(size, kScalarWork * size / 2, negateAndMirror, kBand);
  co_return true;
}

Task<Matrix> gramOfColumns(Context& context, ConstView a) {
  // The result is small and the sum is long, so threads share out the rows, in fixed slabs.
  constexpr int kSlabRows = 512;
  constexpr int kSlabsAtOnce = 8;
  constexpr int kBand = 32;
  const int size = a.columns;
  Matrix gram(size, size);
  std::vector<Matrix> parts(kSlabsAtOnce, gram);
  for (int first = 0; first < a.rows; first += kSlabRows * kSlabsAtOnce) {
    const int slabs = std::min(kSlabsAtOnce, (a.rows - first - 1) / kSlabRows + 1);
    const auto addSlabs = [&](int begin, int end, int /*thread*/) {
      for (int slab = begin; slab < end; ++slab) {
        const int top = first + slab * kSlabRows;
        const ConstView rows = a.rowRange(top, std::min(top + kSlabRows, a.rows));
        for (int i = 0; i < size; i += kBand) {
          const int last = std::min(i + kBand, size);
          gemm(parts[slab].view().block(i, i, last - i, size - i),
               transpose(rows.columnRange(i, last)), rows.columnRange(i, size), 1, 1);
        }
      }
    };
    co_await context.forRanges(slabs, 0.6 * kSlabRows * size * size, addSlabs);
  }
  for (const Matrix& part : parts) addScaled(gram.values, 1, part.values);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < i; ++j) gram(i, j) = gram(j, i);
  }
  co_return std::move(gram);
}

}  // namespace shelfwise
