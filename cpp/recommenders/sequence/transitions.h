#pragma once

#include "core/context.h"
#include "recommenders/log.h"

namespace shelfwise {

struct TransitionOptions {
  /// An item that follows another by d steps counts d^−distanceDecay.
  float distanceDecay = 0;
  /// What an item counts for one that followed it, beside 1 the other way. At 1, direction is lost.
  float backwardWeight = 0;
  /// The most entries that are kept in a row.
  int neighbors = 0;
};

struct Transitions {
  /// With C[a,b] the sum over each time that b follows a, this is (C + backwardWeight · Cᵀ) ·
  /// diag(uses)^−kTargetDamping. Its diagonal is zero.
  SparseMatrix weights;
  /// Each item's summed confidence, but at least 1.
  Floats uses;
};

constexpr float kTargetDamping = 0.1F;
/// Items further apart than this are unrelated.
constexpr int kTransitionWindow = 30;

/// A pair of events counts the geometric mean of their confidences, over the fourth root of
/// their user's number of events.
Task<Transitions> countTransitions(Context& context, const Log& log, TransitionOptions options);

}  // namespace shelfwise
