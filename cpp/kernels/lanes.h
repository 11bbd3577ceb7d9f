#pragma once

#include <algorithm>
#include <cstring>

#include "kernels/simd.h"

// Whole numbers in lanes, and the search that turns running sums into a random draw.

namespace shelfwise {

inline int orLanes(Int4 lanes) {
  lanes |= Int4{lanes[2], lanes[3], lanes[0], lanes[1]};
  return lanes[0] | lanes[1];
}

inline Int4 load(const int* from) {
  Int4 lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

inline Float4 toFloats(Int4 lanes) { return __builtin_convertvector(lanes, Float4); }

/// The index of the weight that holds `target`, given each lane's running sums over `size` weights,
/// or −1 if rounding put the target past the end. It has no branch that depends on the data.
[[gnu::always_inline]] inline int findInLanes(const float* sums, int size, float target) {
  const Float4 totals = load(sums + size - kLanes);
  const Float4 pairs = totals + Float4{0, totals[0], totals[1], totals[2]};
  const Float4 starts = Float4{0, pairs[0], pairs[1], pairs[2]} + Float4{0, 0, 0, pairs[0]};
  // Each lane counts its sums that the target has passed: none if it lies in an earlier lane.
  const Float4 rest = target - starts;
  Int4 passed = {};
  for (int at = 0; at < size; at += kLanes) passed -= load(sums + at) <= rest;
  // The first lane that the target has not passed altogether holds it.
  const Int4 holds = (totals > rest) & (rest >= 0);
  const Int4 indices = (passed * kLanes + Int4{1, 2, 3, 4}) & holds;
  return std::max(std::max(indices[0], indices[1]), std::max(indices[2], indices[3])) - 1;
}

}  // namespace shelfwise
