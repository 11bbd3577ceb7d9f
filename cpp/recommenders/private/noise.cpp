#include "recommenders/private/noise.h"

#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/error.h"

namespace shelfwise {

void fillSecurely(std::span<std::uint64_t> words) {
  require(getentropy(words.data(), words.size_bytes()) == 0, "the system gives random bytes");
}

std::uint64_t DiscreteGaussian::takeBits(int count) {
  if (bitsLeft_ < count) {
    if (wordsLeft_ == 0) {
      source_(words_);
      wordsLeft_ = static_cast<int>(words_.size());
    }
    bits_ = words_[--wordsLeft_];
    bitsLeft_ = 64;
  }
  const std::uint64_t taken = bits_ & ((std::uint64_t{1} << count) - 1);
  bits_ >>= count;
  bitsLeft_ -= count;
  return taken;
}

std::uint64_t DiscreteGaussian::below(std::uint64_t limit) {
  for (;;) {
    const std::uint64_t value = takeBits(std::bit_width(limit - 1));
    if (value < limit) return value;
  }
}

bool DiscreteGaussian::withExpChance(std::uint64_t numerator, std::uint64_t denominator) {
  while (numerator > 0) {
    // For γ ≤ 1, the first k at which a chance of γ / k fails is odd with probability e^−γ.
    const std::uint64_t part = std::min(numerator, denominator);
    std::uint64_t k = 1;
    while (below(k) == 0 && (part == denominator || below(denominator) < part)) ++k;
    if (k % 2 == 0) return false;
    numerator -= part;
  }
  return true;
}

std::int64_t DiscreteGaussian::draw() {
  // Past this, a square would overflow. Such a value would be kept with probability below e^−30000.
  constexpr std::int64_t kLargestGap = (std::int64_t{1} << 32) - 1;
  for (;;) {
    // A discrete Laplace of scale σ, kept with probability exp(−(|y| − σ)² / 2σ²).
    auto size = static_cast<std::int64_t>(below(sigma_));
    if (!withExpChance(size, sigma_)) continue;
    while (withExpChance(1, 1)) size += sigma_;
    const bool isNegative = below(2) == 1;
    const auto gap = static_cast<std::uint64_t>(std::abs(size - sigma_));
    if ((isNegative && size == 0) || gap > kLargestGap) continue;
    if (withExpChance(gap * gap, 2 * sigma_ * sigma_)) return isNegative ? -size : size;
  }
}

}  // namespace shelfwise
