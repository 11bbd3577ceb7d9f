#include "factorization/rows.h"

#include <algorithm>

#include "kernels/gemm.h"
#include "kernels/vector.h"

namespace shelfwise {

void Rows::addTo(std::span<float> y, float factor, int row) const {
  if (sparse != nullptr) addScaled(y, factor, sparse->row(row));
  if (dense != nullptr) addScaled(y.subspan(firstDense()), factor, dense->row(row));
}

void Rows::addToColumn(Matrix& matrix, int column, float factor, int row) const {
  const View target = matrix.view();
  if (sparse != nullptr) {
    const SparseRow entries = sparse->row(row);
    for (int at = 0; at < entries.size(); ++at) {
      target(entries.indices[at], column) += factor * entries.values[at];
    }
  }
  if (dense != nullptr) {
    const View rest = target.rowRange(firstDense(), width);
    const std::span<const float> values = dense->row(row);
    for (int j = 0; j < rest.rows; ++j) rest(j, column) += factor * values[j];
  }
}

float Rows::dotColumn(const Matrix& matrix, int column, int row) const {
  float total = 0;
  if (sparse != nullptr) {
    const SparseRow entries = sparse->row(row);
    for (int at = 0; at < entries.size(); ++at) {
      total += matrix(entries.indices[at], column) * entries.values[at];
    }
  }
  for (int j = firstDense(); j < width; ++j) {
    total += matrix(j, column) * (*dense)(row, j - firstDense());
  }
  return total;
}

Matrix Rows::times(int begin, int end, ConstView b) const {
  Matrix product(end - begin, b.columns);
  if (firstDense() < width) {
    gemm(product, dense->view().rowRange(begin, end), b.rowRange(firstDense(), width), 1, 1);
  }
  if (sparse != nullptr) {
    for (int i = begin; i < end; ++i) addRows(product.row(i - begin), sparse->row(i), b);
  }
  return product;
}

double Rows::work(int columns) const {
  const double denseWork = (columns + 8.0) * (width - firstDense());
  if (sparse == nullptr) return denseWork;
  const double entriesPerRow = 1 + static_cast<double>(sparse->entries()) / std::max(count, 1);
  return denseWork + entriesPerRow * (4.0 * columns + kScalarWork);
}

}  // namespace shelfwise
