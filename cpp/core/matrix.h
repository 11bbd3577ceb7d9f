#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

#include "core/fields.h"

namespace shelfwise {

using Floats = std::vector<float>;
using Ints = std::vector<int>;

/// The size of a container, as the `int` that all indices are.
template <class Container>
int sizeOf(const Container& container) {
  return static_cast<int>(container.size());
}

/// rows × columns as a size. A product that would wrap around in 32-bit wasm cannot be allocated.
inline std::size_t cellCount(int rows, int columns) {
  const std::int64_t cells = static_cast<std::int64_t>(rows) * columns;
  if (rows < 0 || columns < 0 || cells > std::numeric_limits<int>::max() / 4) {
    throw std::bad_alloc();
  }
  return static_cast<std::size_t>(cells);
}

/// A borrowed rectangle of a row-major matrix.
template <class Float>
struct BasicView {
  Float* data = nullptr;
  int rows = 0;
  int columns = 0;
  std::ptrdiff_t stride = 0;

  Float& operator()(int row, int column) const { return data[row * stride + column]; }
  std::span<Float> row(int index) const {
    return {data + index * stride, static_cast<std::size_t>(columns)};
  }
  BasicView block(int firstRow, int firstColumn, int rowCount, int columnCount) const {
    return {data + firstRow * stride + firstColumn, rowCount, columnCount, stride};
  }
  BasicView rowRange(int begin, int end) const { return block(begin, 0, end - begin, columns); }
  BasicView columnRange(int begin, int end) const { return block(0, begin, rows, end - begin); }

  operator BasicView<const float>() const
    requires(!std::is_const_v<Float>)
  {
    return {data, rows, columns, stride};
  }
};

using View = BasicView<float>;
using ConstView = BasicView<const float>;

/// A dense row-major matrix.
struct Matrix {
  int rows = 0;
  int columns = 0;
  Floats values;

  Matrix() = default;
  Matrix(int rowCount, int columnCount, float fill = 0)
      : rows(rowCount), columns(columnCount), values(cellCount(rowCount, columnCount), fill) {}

  View view() { return {values.data(), rows, columns, columns}; }
  ConstView view() const { return {values.data(), rows, columns, columns}; }
  operator View() { return view(); }
  operator ConstView() const { return view(); }

  float& operator()(int row, int column) { return view()(row, column); }
  float operator()(int row, int column) const { return view()(row, column); }
  std::span<float> row(int index) { return view().row(index); }
  std::span<const float> row(int index) const { return view().row(index); }

  bool operator==(const Matrix&) const = default;

  SHELFWISE_FIELDS(rows, columns, values)
};

Matrix transposed(ConstView matrix);
Matrix selectRows(ConstView matrix, std::span<const int> rows);

/// 0, 1 … count − 1.
Ints sequence(int count);

}  // namespace shelfwise
