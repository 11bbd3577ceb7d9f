// Each network beside a slow one that is written from its source's equations: double precision,
// gradients by finite differences, and Adam on all weights at once.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <vector>

#include "recommenders/neural/autoencoder.h"
#include "recommenders/neural/autoencoder_network.h"
#include "recommenders/neural/ncf.h"
#include "recommenders/neural/ncf_network.h"

namespace shelfwise::neural {
namespace {

constexpr int kUsers = 5;
constexpr int kItems = 6;
constexpr int kWidth = 3;
constexpr int kEpochs = 12;
constexpr TrainerOptions kTraining = {100, 0.02F, 0.3F, false, 0};

using Doubles = std::vector<double>;
/// In the order of `Weights::arrays`.
using Arrays = std::vector<Doubles>;
using Score = std::function<double(const Arrays&, int user, int item)>;

/// Each user lacks one item, so NCF's negative is no matter of chance.
bool likes(int user, int item) { return item != user; }

Log knownUsers() {
  Events events{kItems, {0}, {}, {}, {}, {}, false};
  for (int user = 0; user < kUsers; ++user) {
    for (int item = 0; item < kItems; ++item) {
      if (likes(user, item)) events.items.push_back(item);
    }
    events.offsets.push_back(sizeOf(events.items));
    events.users.push_back(2 * user);
  }
  events.weights.resize(events.items.size(), 1);
  return Log(events);
}

double squares(const Doubles& values, int begin = 0, int end = -1) {
  double total = 0;
  for (int i = begin; i < (end < 0 ? sizeOf(values) : end); ++i) total += values[i] * values[i];
  return total;
}

double logistic(double logit, bool isLiked) {
  return std::log1p(std::exp(isLiked ? -logit : logit));
}

Arrays minimise(Arrays weights, const std::function<double(const Arrays&)>& objective) {
  Arrays first = weights;
  for (Doubles& array : first) std::ranges::fill(array, 0);
  Arrays second = first;
  for (int step = 1; step <= kEpochs; ++step) {
    Arrays next = weights;
    for (int a = 0; a < sizeOf(weights); ++a) {
      for (int i = 0; i < sizeOf(weights[a]); ++i) {
        Arrays above = weights;
        Arrays below = weights;
        above[a][i] += 1e-6;
        below[a][i] -= 1e-6;
        const double gradient = (objective(above) - objective(below)) / 2e-6;
        first[a][i] = 0.9 * first[a][i] + 0.1 * gradient;
        second[a][i] = 0.99 * second[a][i] + 0.01 * gradient * gradient;
        next[a][i] -= kTraining.learningRate * first[a][i] / (1 - std::pow(0.9, step)) /
                      (std::sqrt(second[a][i] / (1 - std::pow(0.99, step))) + 1e-8);
      }
    }
    weights = next;
  }
  return weights;
}

/// Trains both from the same first weights, compares known users' scores, and returns ours.
RecommenderPtr checkBeside(std::unique_ptr<Network> network, const Score& score,
                           const std::function<double(const Arrays&)>& objective) {
  Arrays start;
  for (const auto array : network->weights.arrays()) start.emplace_back(array.begin(), array.end());
  const Arrays plain = minimise(start, objective);
  Trainer trainer(std::move(network), kTraining);
  Context context;
  for (int epoch = 0; epoch < kEpochs; ++epoch) trainer.train(context, kEpochs).finish();
  const Log log = knownUsers();
  RecommenderPtr model = trainer.model();
  Floats scores(kItems);
  for (int user = 0; user < kUsers; ++user) {
    model->score(log.row(user), scores);
    for (int item = 0; item < kItems; ++item) {
      CHECK(scores[item] == doctest::Approx(score(plain, user, item)).epsilon(1e-3));
    }
  }
  return model;
}

/// W′ · tanh(W · x / |x| + b + V[user]) + b′, where only CDAE has V.
double decode(const Arrays& weights, int user, int item) {
  double output = weights[2][item];
  for (int k = 0; k < kWidth; ++k) {
    double input = weights[0][kItems * kWidth + k];
    for (int had = 0; had < kItems; ++had) {
      if (likes(user, had)) input += weights[0][had * kWidth + k] / std::sqrt(kItems - 1.0);
    }
    const int own = (kItems + 1 + user) * kWidth + k;
    if (own < sizeOf(weights[0])) input += weights[0][own];
    output += weights[1][item * kWidth + k] * std::tanh(input);
  }
  return output;
}

double autoencoderPenalty(const Arrays& weights) {
  const double bias = squares(weights[0], kItems * kWidth, (kItems + 1) * kWidth);
  return kTraining.regularization / 2 * (squares(weights[0]) - bias + squares(weights[1]));
}

std::unique_ptr<Network> autoencoder(bool variational, bool userVectors, Likelihood likelihood) {
  const AutoencoderOptions options{variational, userVectors, {},     kWidth, likelihood, 1,
                                   0,           false,       kItems, 0.2F,   0};
  return std::make_unique<AutoencoderNetwork>(knownUsers(), options, 100, Random(1));
}

TEST_CASE("without averaging and the popularity bias, Mult-DAE is Liang's") {
  for (const bool variational : {false, true}) {
    const auto network = autoencoder(variational, false, Likelihood::kMultinomial);
    const auto isZero = [](float value) { return value == 0; };
    CHECK(std::ranges::all_of(network->weights.layers[0].bias, isZero));
    CHECK(std::ranges::all_of(network->weights.tables[0].row(kItems), isZero));
  }
  checkBeside(autoencoder(false, false, Likelihood::kMultinomial), decode,
              [](const Arrays& weights) {
                double loss = autoencoderPenalty(weights);
                for (int user = 0; user < kUsers; ++user) {
                  double mass = 0;
                  for (int item = 0; item < kItems; ++item)
                    mass += std::exp(decode(weights, user, item));
                  for (int item = 0; item < kItems; ++item) {
                    if (likes(user, item)) loss -= decode(weights, user, item) - std::log(mass);
                  }
                }
                return loss;
              });
}

TEST_CASE("Mult-VAE's mean loss is Liang's bound") {
  const auto network = autoencoder(true, false, Likelihood::kMultinomial);
  const Matrix& table = network->weights.tables[0];
  const Matrix& decoder = network->weights.layers[0].weights;
  constexpr int kDraws = 3000;
  const auto stay = [](std::span<float> /*weights*/, std::span<const float> /*by*/,
                       float /*penalty*/) {};
  Context context;
  Random random(2);
  double ours = 0;
  double plain = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    ours += network->learn(context, Ints{0}, {0, 1, 0, Random(draw), stay}).finish();
    Doubles logits(kItems);
    for (int k = 0; k < kWidth; ++k) {
      double mean = 0;
      double logVariance = 0;
      for (int had = 1; had < kItems; ++had) {
        mean += table(had, k) / std::sqrt(kItems - 1.0);
        logVariance += table(had, kWidth + k) / std::sqrt(kItems - 1.0);
      }
      plain += 0.2 * (std::exp(logVariance) + mean * mean - 1 - logVariance) / 2;
      const double code = mean + std::exp(logVariance / 2) * random.normal();
      for (int item = 0; item < kItems; ++item) logits[item] += decoder(item, k) * code;
    }
    double mass = 0;
    for (const double logit : logits) mass += std::exp(logit);
    for (int item = 1; item < kItems; ++item) plain -= logits[item] - std::log(mass);
  }
  CHECK(ours == doctest::Approx(plain).epsilon(0.01));
}

TEST_CASE("CDAE scores a known user with their own vector, as Wu et al. do") {
  const auto model = checkBeside(
      autoencoder(false, true, Likelihood::kLogistic), decode, [](const Arrays& weights) {
        double loss = autoencoderPenalty(weights);
        for (int user = 0; user < kUsers; ++user) {
          for (int item = 0; item < kItems; ++item)
            loss += logistic(decode(weights, user, item), likes(user, item));
        }
        return loss;
      });
  CHECK(Autoencoder::load(model->tensors())->tensors().has("users/vectors"));
}

/// p · q + h · relu(W · relu(a + b) + c) + d
double neuMf(const Arrays& weights, int user, int item) {
  const auto of = [&](int table, int row, int k) { return weights[table][row * 2 * kWidth + k]; };
  double logit = weights[5][0];
  for (int k = 0; k < kWidth; ++k) logit += of(0, user, k) * of(1, item, k);
  for (int unit = 0; unit < 2; ++unit) {
    double sum = weights[3][unit];
    for (int k = 0; k < kWidth; ++k) {
      sum += weights[2][unit * kWidth + k] *
             std::max(0.0, of(0, user, kWidth + k) + of(1, item, kWidth + k));
    }
    logit += weights[4][unit] * std::max(0.0, sum);
  }
  return logit;
}

TEST_CASE("NCF scores a known user with their own vector, as He et al. do") {
  auto network = std::make_unique<NcfNetwork>(knownUsers(), NcfOptions{kWidth, {kWidth, 2}, 1}, 100,
                                              Random(1));
  // A unit whose inputs are all 0 would otherwise sit on the ReLU's kink.
  std::ranges::fill(network->weights.layers[0].bias, 0.3F);
  const auto model = checkBeside(std::move(network), neuMf, [](const Arrays& weights) {
    double loss = 0;
    for (const int array : {0, 2, 4})
      loss += kTraining.regularization / 2 * squares(weights[array]);
    for (int item = 0; item < kItems; ++item) {
      const double users = item < kUsers ? kUsers - 1 : kUsers;
      const double strength = (users / (kUsers * (kItems - 1.0) / kItems) + 1) / 2;
      loss += kTraining.regularization / 2 * strength *
              squares(weights[1], item * 2 * kWidth, (item + 1) * 2 * kWidth);
    }
    for (int user = 0; user < kUsers; ++user) {
      for (int item = 0; item < kItems; ++item) {
        if (!likes(user, item)) continue;
        loss += logistic(neuMf(weights, user, item), true) +
                logistic(neuMf(weights, user, user), false);
      }
    }
    return loss;
  });
  CHECK(Ncf::load(model->tensors())->tensors().has("users/vectors"));
}

}  // namespace
}  // namespace shelfwise::neural
