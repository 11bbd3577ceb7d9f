#include "recommenders/linear/confidence.h"

#include <algorithm>
#include <cmath>

namespace shelfwise {
namespace {

constexpr float kLargestWeight = 1e12F;

}  // namespace

Confidence Confidence::read(const Tensors& tensors) {
  return {tensors.number("weightUnit", 0, kLargestWeight) == 0};
}

void Confidence::put(Tensors& tensors) const { tensors.put("weightUnit", isLinear ? 0.0F : 1.0F); }

float Confidence::operator()(float weight) const {
  if (isLinear) return std::min(weight, kLargestWeight);
  if (weight == 1) return 1;
  return static_cast<float>(std::log2(1 + static_cast<double>(weight)));
}

Floats Confidence::operator()(std::span<const float> weights) const {
  Floats confidences(weights.size());
  std::ranges::transform(weights, confidences.begin(), *this);
  return confidences;
}

SparseMatrix Confidence::operator()(SparseMatrix interactions) const {
  for (float& value : interactions.values) value = (*this)(value);
  return interactions;
}

}  // namespace shelfwise
