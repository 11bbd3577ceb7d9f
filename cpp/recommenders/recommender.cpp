#include "recommenders/recommender.h"

#include <algorithm>
#include <cmath>

#include "kernels/vector.h"

namespace shelfwise {
namespace {

float cosine(float product, float lengthA, float lengthB) {
  const float value = product / (lengthA * lengthB);
  return std::isfinite(value) ? std::clamp(value, -1.0F, 1.0F) : 0;
}

}  // namespace

void Recommender::scoreBatch(const Log& histories, int first, View scores) const {
  for (int i = 0; i < scores.rows; ++i) score(histories.row(first + i), scores.row(i));
}

void Recommender::scoreByWeight(const History& history, std::span<const float> /*weights*/,
                                View scores) const {
  for (int i = 0; i < scores.rows; ++i) score(history, scores.row(i));
}

void rowCosines(ConstView vectors, int item, std::span<const int> others, std::span<float> result) {
  const float length = norm(vectors.row(item));
  for (int i = 0; i < sizeOf(others); ++i) {
    const auto other = vectors.row(others[i]);
    result[i] = cosine(dot(other, vectors.row(item)), length, norm(other));
  }
}

void rowCosines(const SparseMatrix& vectors, int item, std::span<const int> others,
                std::span<float> result) {
  Floats dense(vectors.columns);
  addScaled(dense, 1, vectors.row(item));
  const float length = norm(vectors.row(item).values);
  for (int i = 0; i < sizeOf(others); ++i) {
    const SparseRow other = vectors.row(others[i]);
    result[i] = cosine(dot(other, dense), length, norm(other.values));
  }
}

}  // namespace shelfwise
