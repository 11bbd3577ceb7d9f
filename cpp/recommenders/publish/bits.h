#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/matrix.h"

// The numbers of a published file. docs/publishing.md has its layout.

namespace shelfwise {

constexpr int kLevelBits = 10;
constexpr int kLevelsPerOctave = 16;
constexpr int kLevelOfOne = 512;

/// The nearest step on a logarithmic scale from 2⁻³² to 2³². Level 0 stands for 0.
inline int levelOf(float size) {
  const float level = kLevelOfOne + kLevelsPerOctave * std::log2(std::max(size, 1e-20F));
  return static_cast<int>(std::lround(std::min(std::max(0.0F, level), 2.0F * kLevelOfOne - 1)));
}

inline float sizeAt(int level) {
  return level == 0 ? 0 : std::exp2(static_cast<float>(level - kLevelOfOne) / kLevelsPerOctave);
}

/// Packs numbers into 32-bit words, lowest bit first.
struct BitWriter {
  Ints words;
  std::int64_t bits = 0;

  void write(int value, int width) {
    for (int bit = 0; bit < width; ++bit, ++bits) {
      if (bits % 32 == 0) words.push_back(0);
      words.back() |= ((value >> bit) & 1) << (bits % 32);
    }
  }
};

}  // namespace shelfwise
