#include "recommenders/neural/user_vectors.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/error.h"

namespace shelfwise::neural {

UserVectors::UserVectors(const Log& log) {
  for (int row = 0; row < log.sets.rows; ++row) {
    users_.push_back(log.row(row).user);
    lengths_.push_back(log.row(row).size());
  }
}

UserVectors::UserVectors(const Tensors& tensors, int width) {
  if (!tensors.has("users/vectors")) return;
  constexpr int kMost = std::numeric_limits<int>::max();
  vectors_ = tensors.matrix("users/vectors", Tensors::kAnySize, width);
  users_ = tensors.ints("users/rows", -1, kMost, vectors_.rows);
  lengths_ = tensors.ints("users/lengths", 0, kMost, vectors_.rows);
  requireIntact(std::ranges::is_sorted(users_), "users' vectors in order");
}

UserVectors UserVectors::with(Matrix vectors) const {
  UserVectors copy = *this;
  copy.vectors_ = std::move(vectors);
  return copy;
}

void UserVectors::putInto(Tensors& tensors) const {
  if (users_.empty()) return;
  tensors.put("users/vectors", vectors_);
  tensors.put("users/rows", users_);
  tensors.put("users/lengths", lengths_);
}

int UserVectors::rowOf(const History& history) const {
  const auto found = std::ranges::lower_bound(users_, history.user);
  const bool isKnown = history.user >= 0 && found != users_.end() && *found == history.user;
  return isKnown ? static_cast<int>(found - users_.begin()) : -1;
}

std::span<const float> UserVectors::of(const History& history) const {
  const int row = rowOf(history);
  return row < 0 ? std::span<const float>() : vectors_.row(row);
}

bool UserVectors::hasGrown(const History& history) const {
  return history.size() > lengths_[rowOf(history)];
}

}  // namespace shelfwise::neural
