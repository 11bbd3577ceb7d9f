#pragma once

#include <span>

#include "core/matrix.h"
#include "core/sparse_matrix.h"

namespace shelfwise {

/// A borrowed matrix with one document in each row, so that one algorithm serves both sparse term
/// weights and dense vectors, or the two side by side.
class Rows {
 public:
  Rows(const SparseMatrix& matrix)
      : count(matrix.rows), width(matrix.columns), sparse(&matrix), dense(nullptr) {}
  Rows(const Matrix& matrix)
      : count(matrix.rows), width(matrix.columns), sparse(nullptr), dense(&matrix) {}
  Rows(const SparseMatrix& left, const Matrix& right)
      : count(left.rows), width(left.columns + right.columns), sparse(&left), dense(&right) {}

  /// y += factor · row
  void addTo(std::span<float> y, float factor, int row) const;
  /// The same for one column of a matrix of `width` rows.
  void addToColumn(Matrix& matrix, int column, float factor, int row) const;
  float dotColumn(const Matrix& matrix, int column, int row) const;

  /// Rows begin … end − 1 times `b`, on the calling thread.
  Matrix times(int begin, int end, ConstView b) const;
  /// The work of `times` for one row, when `b` has this many columns.
  double work(int columns) const;

  int count;
  int width;
  /// At least one of these is set.
  const SparseMatrix* sparse;
  const Matrix* dense;

 private:
  int firstDense() const { return sparse != nullptr ? sparse->columns : 0; }
};

}  // namespace shelfwise
