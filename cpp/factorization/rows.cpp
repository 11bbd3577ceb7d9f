#include "factorization/rows.h"

#include <algorithm>

#include "kernels/gemm.h"
#include "kernels/vector.h"

namespace shelfwise {

void Rows::addTo(std::span<float> y, float factor, int row) const {
  if (sparse != nullptr) {
    addScaled(y, factor, sparse->row(row));
  } else {
    addScaled(y, factor, dense->row(row));
  }
}

void Rows::addToColumn(Matrix& matrix, int column, float factor, int row) const {
  const View target = matrix.view();
  if (sparse != nullptr) {
    const SparseRow entries = sparse->row(row);
    for (int at = 0; at < entries.size(); ++at) {
      target(entries.indices[at], column) += factor * entries.values[at];
    }
  } else {
    const std::span<const float> values = dense->row(row);
    for (int j = 0; j < width; ++j) target(j, column) += factor * values[j];
  }
}

float Rows::dot(int row, std::span<const float> y) const {
  return sparse != nullptr ? shelfwise::dot(sparse->row(row), y)
                           : shelfwise::dot(dense->row(row), y);
}

Matrix Rows::times(int begin, int end, ConstView b) const {
  Matrix product(end - begin, b.columns);
  if (sparse != nullptr) {
    for (int i = begin; i < end; ++i) addRows(product.row(i - begin), sparse->row(i), b);
  } else {
    gemm(product, dense->view().rowRange(begin, end), b, 1, 1);
  }
  return product;
}

double Rows::work(int columns) const {
  if (sparse == nullptr) return (columns + 8.0) * width;
  const double entriesPerRow = 1 + static_cast<double>(sparse->entries()) / std::max(count, 1);
  return entriesPerRow * (4.0 * columns + kScalarWork);
}

}  // namespace shelfwise
