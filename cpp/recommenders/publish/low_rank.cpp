#include "recommenders/publish/low_rank.h"

#include <utility>

#include "factorization/truncated_svd.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr float kLargestValue = (1 << LowRank::kValueBits) - 1;

/// Rounds to odd numbers, and returns the unit that fits best.
float quantize(std::span<float> vector) {
  const Floats exact(vector.begin(), vector.end());
  float largest = 1e-20F;
  for (const float value : exact) largest = std::max(largest, std::abs(value));
  for (float& value : vector) {
    const float odd = 2 * std::floor(value / largest * (kLargestValue + 1) / 2) + 1;
    value = std::clamp(odd, -kLargestValue, kLargestValue);
  }
  return dot(exact, vector) / dot(vector, vector);
}

}  // namespace

Task<LowRank> LowRank::fit(Context& context, const Probe& probe, const Ints& core,
                           const Floats& weights, int rank) {
  const int size = sizeOf(core);
  LowRank result;
  result.core_ = core;
  result.places_.assign(probe.size(), -1);
  for (int place = 0; place < size; ++place) {
    result.places_[core[place]] = place;
    result.weights_.push_back(weights[core[place]]);
  }

  Matrix rows(size, size);
  const auto keep = [&](int item, std::span<float> row) {
    // An item's weight to itself is seldom asked for, and many methods force it to 0.
    row[item] = 0;
    row[item] = maximum(row);
    for (int b = 0; b < size; ++b) {
      rows(result.places_[item], b) = weights[item] * row[core[b]] * result.weights_[b];
    }
  };
  co_await probe.forRows(context, core, kScalarWork * size, keep, "measuring");
  for (int a = 0; a < size; ++a) {
    for (int b = 0; b < a; ++b) rows(a, b) = rows(b, a) = (rows(a, b) + rows(b, a)) / 2;
    co_await context.spend(4 * kScalarWork * a);
  }
  normalize(rows.values);
  TruncatedSvd svd = co_await truncatedSvd(context, rows, rank, "factorising");

  // A direction whose two sides point apart has a negative eigenvalue, which q·q cannot hold.
  Ints positive;
  const Matrix left = transposed(svd.documents);
  Matrix right = transposed(svd.terms);
  for (int k = 0; k < right.rows; ++k) {
    if (dot(left.row(k), right.row(k)) > 0) positive.push_back(k);
    scale(right.row(k), std::sqrt(svd.values[k]));
  }
  if (positive.empty()) co_return LowRank();
  result.vectors_ = transposed(selectRows(right, positive));
  result.sources_.resize(size);
  for (int place = 0; place < size; ++place) {
    const float unit = quantize(result.vectors_.row(place)) / result.weights_[place];
    result.targets_.push_back(sizeAt(levelOf(unit)));
  }
  co_return std::move(result);
}

double LowRank::bits() const {
  return sizeOf(places_) + 1.0 * sizeOf(core_) * (2 * kLevelBits + kValueBits * rank());
}

void LowRank::subtract(int item, std::span<float> row) {
  if (!covers(item)) return;
  const int place = places_[item];
  Floats guess(core_.size());
  multiplyVector(guess, vectors_, vectors_.row(place));
  double product = 0;
  double squares = 1e-30;
  for (int b = 0; b < sizeOf(core_); ++b) {
    guess[b] *= targets_[b];
    const double weighed = b == place ? 0 : 1.0 * guess[b] * weights_[b] * weights_[b];
    product += weighed * row[core_[b]];
    squares += weighed * guess[b];
  }
  sources_[place] = sizeAt(levelOf(static_cast<float>(product / squares)));
  for (int b = 0; b < sizeOf(core_); ++b) row[core_[b]] -= sources_[place] * guess[b];
}

void LowRank::write(BitWriter& writer) const {
  for (const int place : places_) {
    writer.write(place >= 0 ? 1 : 0, 1);
    if (place < 0) continue;
    writer.write(levelOf(sources_[place]), kLevelBits);
    writer.write(levelOf(targets_[place]), kLevelBits);
    for (const float value : vectors_.row(place)) {
      writer.write(static_cast<int>(value + kLargestValue) / 2, kValueBits);
    }
  }
}

}  // namespace shelfwise
