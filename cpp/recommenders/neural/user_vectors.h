#pragma once

#include <span>

#include "recommenders/log.h"

namespace shelfwise::neural {

/// What a network learnt of each training user. A file holds it only if it holds the users, so all
/// its tensors are named "users/…".
class UserVectors {
 public:
  UserVectors() = default;
  /// For the users of `log`, whose vectors are yet to be given.
  explicit UserVectors(const Log& log);
  /// Empty if the tensors have none.
  UserVectors(const Tensors& tensors, int width);

  UserVectors with(Matrix vectors) const;
  void putInto(Tensors& tensors) const;

  /// Empty unless the history is a training user's.
  std::span<const float> of(const History& history) const;
  /// Whether a training user's history has more items than their vector was learnt from.
  bool hasGrown(const History& history) const;

 private:
  int rowOf(const History& history) const;

  /// `History::user` of each row, rising.
  Ints users_;
  Ints lengths_;
  Matrix vectors_;
};

}  // namespace shelfwise::neural
