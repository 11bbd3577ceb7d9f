#pragma once

#include <bit>
#include <span>

#include "kernels/simd.h"

namespace shelfwise {

// These use adds, multiplies and divisions alone, four lanes at a time, and keep a NaN.

/// x ← eˣ within 3 · 10⁻⁷ of its value, with x clamped to ±87.
void exponentiate(std::span<float> x);

/// log x within 2 · 10⁻⁶ plus rounding, for normal x > 0. With x = 2ⁿ · m and m near 1, it sums the
/// series of 2 · atanh((m − 1) / (m + 1)).
inline Float4 log4(Float4 x) {
  constexpr int kRootHalf = 0x3F3504F3;
  const Int4 power = (std::bit_cast<Int4>(x) - kRootHalf) >> 23;
  const auto m = std::bit_cast<Float4>(std::bit_cast<Int4>(x) - power * (1 << 23));
  const Float4 s = (m - 1) / (m + 1);
  const Float4 square = s * s;
  return 0.69314718F * __builtin_convertvector(power, Float4) +
         s * (2 + square * (0.66666667F + square * 0.4F));
}

/// log x within 0.006, for normal x > 0. The bits of x = 2ⁿ · m, read as a number, give n + m, and
/// a parabola in m makes up most of the rest.
inline Float4 roughLog4(Float4 x) {
  const auto bits = std::bit_cast<Int4>(x);
  const auto m = std::bit_cast<Float4>((bits & 0x7FFFFF) | 0x3F800000);
  return __builtin_convertvector(bits, Float4) * (0.69314718F * 0x1p-23F) +
         (m * (0.72F - 0.24F * m) - 88.509692F);
}

/// x ← tanh x within 3 · 10⁻⁷.
void hyperbolicTangent(std::span<float> x);

/// x ← total · softmax(x). Returns log Σ eˣ.
float softmax(std::span<float> x, float total = 1);

/// x ← 1 / (1 + e⁻ˣ). Returns Σ log(1 + eˣ), of which that is the gradient.
float sigmoid(std::span<float> x);

}  // namespace shelfwise
