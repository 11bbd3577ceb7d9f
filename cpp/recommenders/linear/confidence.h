#pragma once

#include "core/sparse_matrix.h"
#include "core/tensors.h"

namespace shelfwise {

/// Turns weights into confidences, log₂(1 + weight), so that the usual weight counts 1 and a
/// thousand plays do not drown the rest of a history.
struct Confidence {
  /// Leaves weights as they are, as Spark does.
  bool isLinear = false;

  static Confidence read(const Tensors& tensors);
  void put(Tensors& tensors) const;

  float operator()(float weight) const;
  Floats operator()(std::span<const float> weights) const;
  SparseMatrix operator()(SparseMatrix interactions) const;
};

}  // namespace shelfwise
