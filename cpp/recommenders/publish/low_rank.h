#pragma once

#include "recommenders/publish/bits.h"
#include "recommenders/publish/probe.h"

namespace shelfwise {

/// The broad part of the rows of the `core` items: row(a)[b] ≈ source(a) · target(b) · q[a]·q[b].
/// Long histories need it, since thousands of small weights add up there. One vector q of 4-bit
/// numbers serves an item on both sides, which halves the bytes; a table mends what that loses.
class LowRank {
 public:
  static constexpr int kValueBits = 4;

  /// The leading eigenvectors of the symmetric part of the rows, with the error at (a, b) weighed
  /// by weights[a] · weights[b]. `core` must rise.
  static Task<LowRank> fit(Context& context, const Probe& probe, const Ints& core,
                           const Floats& weights, int rank);

  int rank() const { return vectors_.columns; }
  bool covers(int item) const { return !places_.empty() && places_[item] >= 0; }
  double bits() const;

  /// Fits source(item) to its row, and leaves the rest in `row`. Threads may take different items.
  void subtract(int item, std::span<float> row);
  void write(BitWriter& writer) const;

 private:
  Ints core_;
  /// Each item's place in the core, or −1.
  Ints places_;
  Floats weights_;
  /// Odd numbers from −15 to 15.
  Matrix vectors_;
  Floats sources_;
  Floats targets_;
};

}  // namespace shelfwise
