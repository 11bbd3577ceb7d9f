#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "kernels/vector.h"
#include "recommenders/neural/autoencoder_network.h"
#include "recommenders/neural/ncf_network.h"
#include "tests/support/matrices.h"

namespace shelfwise::neural {
namespace {

SparseMatrix smallLog() {
  Random random(1);
  SparseMatrix log(9);
  for (int user = 0; user < 6; ++user) {
    for (int item = 0; item < 9; ++item) {
      if ((item + user) % 3 == 0 || random.uniform() < 0.2F) log.append(item, 1 + random.below(3));
    }
    log.endRow();
  }
  return log;
}

constexpr float kDecay = 0.7F;

/// The documented strength of the penalty on a row of a table.
using Strength = std::function<double(int table, int row)>;

/// ½ λ · |weights|², and nothing on a bias.
double penaltyOf(const Weights& weights, const Strength& strength) {
  double squares = 0;
  for (int i = 0; i < sizeOf(weights.tables); ++i) {
    const Matrix& table = weights.tables[i];
    for (int row = 0; row < table.rows; ++row)
      squares += strength(i, row) * dot(table.row(row), table.row(row));
  }
  for (const Layer& layer : weights.layers)
    squares += dot(layer.weights.values, layer.weights.values);
  return kDecay / 2 * squares;
}

/// One step that is a whole epoch. The same stream gives the same dropout, noise and samples.
double lossOf(Network& network, double epoch, Move move) {
  Context context;
  const Step step{epoch, epoch + 1, kDecay, Random(5), move};
  return network.learn(context, sequence(network.examples()), step).finish();
}

void checkGradients(Network& network, double epoch, float step, const Strength& strength) {
  std::map<const float*, float> gradients;
  lossOf(network, epoch, [&](std::span<float> weights, std::span<const float> by, float penalty) {
    for (int i = 0; i < sizeOf(weights); ++i) {
      REQUIRE(gradients.emplace(&weights[i], by[i] + penalty * weights[i]).second);
    }
  });
  const auto stay = [](std::span<float> /*weights*/, std::span<const float> /*by*/,
                       float /*penalty*/) {};
  const auto objective = [&] {
    return lossOf(network, epoch, stay) + penaltyOf(network.weights, strength);
  };

  double squaredError = 0;
  double squaredSize = 0;
  for (const auto array : network.weights.arrays()) {
    for (float& weight : array) {
      const float before = weight;
      weight = before + step;
      const double above = objective();
      weight = before - step;
      const double numeric = (above - objective()) / (2 * step);
      weight = before;
      // A row that the step leaves out owes its penalty, and has no other gradient.
      const float found = gradients.contains(&weight) ? gradients[&weight] : kDecay * weight;
      squaredError += std::pow(found - numeric, 2);
      squaredSize += numeric * numeric;
    }
  }
  CHECK(squaredSize > 0.1);
  CHECK(std::sqrt(squaredError / squaredSize) < 0.01);
}

constexpr std::array kLikelihoods = {Likelihood::kMultinomial, Likelihood::kLogistic,
                                     Likelihood::kGaussian};

TEST_CASE("each autoencoder's gradient matches finite differences, whole and sampled") {
  const Log log = smallLog();
  for (const auto likelihood : kLikelihoods) {
    for (const int kind : {0, 1, 2}) {
      for (const Ints& hidden : {Ints{}, Ints{5}}) {
        for (const int samples : {9, 4}) {
          CAPTURE(kind);
          CAPTURE(samples);
          const AutoencoderOptions options{kind == 0, kind == 2, hidden,  3,    likelihood, 2,
                                           0.25F,     true,      samples, 0.3F, 0};
          AutoencoderNetwork network(log, options, 100, Random(2));
          checkGradients(network, 1, 1e-2F,
                         [](int /*table*/, int row) { return row == 9 ? 0 : 1; });
        }
      }
    }
  }
}

TEST_CASE("NCF's gradient matches finite differences, joined and in pre-training") {
  const Log log = smallLog();
  for (const double epoch : {-1.0, 1.0}) {
    NcfNetwork network(log, {4, {6, 3}, 2}, 100, Random(3));
    // Away from zero, so that few steps cross a kink of the ReLU.
    Random random(4);
    for (const auto array : network.weights.arrays()) {
      for (float& weight : array) weight = 0.6F * random.normal();
    }
    checkGradients(network, epoch, 1e-3F, [&](int table, int row) {
      const double pairs = log.sets.entries();
      return table == 0 ? log.row(row).size() / (pairs / 6)
                        : (columnCounts(log.sets)[row] / (pairs / 9) + 2) / 3;
    });
  }
}

TEST_CASE("a user's vector pays a whole epoch's penalty, though one step in six uses it") {
  const AutoencoderOptions options{false, true, {}, 3, Likelihood::kLogistic, 1, 0, true, 9, 0, 0};
  AutoencoderNetwork network(smallLog(), options, 1, Random(2));
  std::map<const float*, float> paid;
  const auto pay = [&](std::span<float> weights, std::span<const float> /*by*/, float penalty) {
    paid[weights.data()] += penalty;
  };
  Context context;
  for (int user = 0; user < 6; ++user) {
    const Step step{user / 6.0, (user + 1) / 6.0, kDecay, Random(user), pay};
    network.learn(context, Ints{user}, step).finish();
  }
  CHECK(paid[network.weights.tables[0].row(9 + 6).data()] == doctest::Approx(kDecay));
  CHECK(paid[network.weights.layers[0].weights.values.data()] == doctest::Approx(kDecay));
}

TEST_CASE("the sampled loss is the full one, on average") {
  const auto stay = [](std::span<float> /*weights*/, std::span<const float> /*by*/,
                       float /*penalty*/) {};
  for (const auto likelihood : kLikelihoods) {
    const auto meanLoss = [&](int samples) {
      const AutoencoderOptions options{false, false, {}, 3, likelihood, 2, 0, true, samples, 0, 0};
      AutoencoderNetwork network(smallLog(), options, 6, Random(2));
      Context context;
      double total = 0;
      for (int draw = 0; draw < 500; ++draw) {
        total += network.learn(context, sequence(6), {0, 1, 0, Random(draw), stay}).finish();
      }
      return total / 500;
    };
    CHECK(meanLoss(5) == doctest::Approx(meanLoss(9)).epsilon(0.01));
  }
}

}  // namespace
}  // namespace shelfwise::neural
