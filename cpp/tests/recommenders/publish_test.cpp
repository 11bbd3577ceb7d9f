#include "recommenders/publish/publish.h"

#include <doctest/doctest.h>

#include <cmath>
#include <utility>

#include "kernels/vector.h"
#include "recommenders/publish/low_rank.h"
#include "tests/support/matrices.h"

namespace shelfwise {
namespace {

using namespace testing;

constexpr int kItems = 200;

/// score(b) = Σ v[a]·v[b] + n^growth · bias[b], for a history of n items a.
class Planted final : public Recommender {
 public:
  Planted(float biasSize, float growth) : vectors_(kItems, 8), bias_(kItems), growth_(growth) {
    Random random(1);
    for (float& value : vectors_.values) value = random.normal();
    for (float& value : bias_) value = biasSize * random.normal();
  }

  int items() const override { return kItems; }
  void score(const History& history, std::span<float> scores) const override {
    Floats taste(vectors_.columns);
    addRows(taste, history, vectors_);
    multiplyVector(scores, vectors_, taste);
    addScaled(scores, std::pow(static_cast<float>(history.size()), growth_), bias_);
  }
  double scoringWork(double /*historyLength*/) const override { return 8 * kItems; }
  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    rowCosines(vectors_, item, others, result);
  }
  Tensors tensors() const override { return {}; }

 private:
  Matrix vectors_;
  Floats bias_;
  float growth_;
};

TEST_CASE("publish: the probe finds how a planted bias grows") {
  Context context;
  const Ints items = sequence(kItems);
  for (const float growth : {0.0F, 0.5F, 1.0F}) {
    const Planted model(20, growth);
    Probe probe(model, items, false);
    probe.findBias(context, items).finish();
    CHECK(std::abs(probe.biasGrowth - growth) < 0.05F);
    CHECK(probe.bias.empty() == (growth == 1));
  }
}

TEST_CASE("publish: a low rank leaves little of planted rows") {
  Context context;
  const Ints items = sequence(kItems);
  const Planted model(0, 1);
  const Probe probe(model, items, false);
  LowRank lowRank = LowRank::fit(context, probe, items, Floats(kItems, 1), 8).finish();
  float before = 0;
  float after = 0;
  const auto measure = [&](int item, std::span<float> row) {
    before += dot(row, row);
    lowRank.subtract(item, row);
    after += dot(row, row);
  };
  probe.forRows(context, items, 0, measure).finish();
  CHECK(after < 0.02F * before);
}

TEST_CASE("publish: every budget is kept") {
  Context context;
  const Planted model(5, 0.5F);
  for (int maxBytes = 0; maxBytes < 60000; maxBytes = 2 * maxBytes + 3) {
    for (const bool hasOrder : {false, true}) {
      const PublishOptions options{sequence(kItems), Floats(kItems, 5), maxBytes, true,
                                   hasOrder,         hasOrder};
      CHECK(4 * sizeOf(publish(context, model, model, options).finish().words) <= maxBytes);
    }
  }
}

}  // namespace
}  // namespace shelfwise
