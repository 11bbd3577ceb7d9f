#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/function_ref.h"

namespace shelfwise {

/// Fills its argument with random bits.
using BitSource = FunctionRef<void(std::span<std::uint64_t>)>;

/// The system's cryptographic generator: in a page, `crypto.getRandomValues`.
void fillSecurely(std::span<std::uint64_t> words);

/// The discrete Gaussian, with P(y) ∝ exp(−y² / 2σ²) on the integers, sampled exactly and without
/// floating point (Canonne, Kamath and Steinke, 2020).
///
/// It is as private as continuous noise of σ − 1. Rounding such noise at random, by a discrete
/// Gaussian of the remaining variance r² = 2σ − 1, gives each integer this probability to within a
/// factor of about 1 ± 4·exp(−2π²r²) (Peikert, 2010), and rounding reads nothing private.
class DiscreteGaussian {
 public:
  static constexpr std::int64_t kUsualSigma = 1 << 24;

  /// `source` must outlive it. σ is at most kUsualSigma.
  explicit DiscreteGaussian(BitSource source, std::int64_t sigma = kUsualSigma)
      : source_(source), sigma_(sigma) {}

  std::int64_t draw();

 private:
  std::uint64_t takeBits(int count);
  std::uint64_t below(std::uint64_t limit);
  /// True with probability exp(−numerator / denominator).
  bool withExpChance(std::uint64_t numerator, std::uint64_t denominator);

  BitSource source_;
  std::int64_t sigma_;
  std::array<std::uint64_t, 32> words_ = {};
  int wordsLeft_ = 0;
  std::uint64_t bits_ = 0;
  int bitsLeft_ = 0;
};

}  // namespace shelfwise
