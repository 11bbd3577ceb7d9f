#pragma once

#include <span>

#include "core/matrix.h"

namespace shelfwise {

/// A borrowed row of a SparseMatrix.
struct SparseRow {
  std::span<const int> indices;
  std::span<const float> values;

  int size() const { return sizeOf(indices); }
  bool empty() const { return indices.empty(); }
};

/// Compressed sparse rows. Indices rise strictly within each row.
struct SparseMatrix {
  int rows = 0;
  int columns = 0;
  Ints offsets = {0};
  Ints indices;
  Floats values;

  SparseMatrix() = default;
  /// A matrix with no rows yet: fill it with `append` and `endRow`.
  explicit SparseMatrix(int columnCount) : columns(columnCount) {}

  int entries() const { return sizeOf(indices); }
  SparseRow row(int index) const {
    const std::size_t size = offsets[index + 1] - offsets[index];
    return {{indices.data() + offsets[index], size}, {values.data() + offsets[index], size}};
  }
  std::span<float> rowValues(int index) {
    return {values.data() + offsets[index], values.data() + offsets[index + 1]};
  }

  void append(int column, float value) {
    indices.push_back(column);
    values.push_back(value);
  }
  void endRow() {
    offsets.push_back(entries());
    ++rows;
  }
  void appendRow(SparseRow source);

  /// Whether the offsets and indices agree with each other and with the shape.
  bool isWellFormed() const;

  bool operator==(const SparseMatrix&) const = default;

  SHELFWISE_FIELDS(rows, columns, offsets, indices, values)
};

/// Builds a matrix from entries in any order. Repeats add up, and zeros are left out.
SparseMatrix fromEntries(int rows, int columns, const Ints& rowIndices, const Ints& columnIndices,
                         const Floats& values);

SparseMatrix transposed(const SparseMatrix& matrix);
SparseMatrix selectRows(const SparseMatrix& matrix, std::span<const int> rows);
/// `columns` must rise strictly.
SparseMatrix selectColumns(const SparseMatrix& matrix, std::span<const int> columns);

/// The number of entries in each column.
Ints columnCounts(const SparseMatrix& matrix);

Matrix toDense(const SparseMatrix& matrix);
SparseMatrix toSparse(ConstView matrix);

}  // namespace shelfwise
