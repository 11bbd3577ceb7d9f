#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/context.h"
#include "core/function_ref.h"
#include "recommenders/neural/layer.h"
#include "recommenders/recommender.h"

namespace shelfwise::neural {

/// The key of the random stream that a network's first weights come from.
constexpr std::uint64_t kWeightStream = 0x77656967;

/// All that a network learns.
struct Weights {
  std::vector<Matrix> tables;
  Layers layers;

  /// Every array, in a fixed order.
  std::vector<std::span<float>> arrays() {
    std::vector<std::span<float>> all;
    all.reserve(tables.size() + 2 * layers.size());
    for (Matrix& table : tables) all.emplace_back(table.values);
    for (Layer& layer : layers) all.insert(all.end(), {layer.weights.values, layer.bias});
    return all;
  }
};

/// Moves part of one array against gradient + penalty · weights. Threads call it for different
/// parts at the same time.
using Move =
    FunctionRef<void(std::span<float> weights, std::span<const float> gradient, float penalty)>;

/// One step of training. Time is counted in epochs, and is negative in pre-training.
struct Step {
  double from;
  double to;
  /// λ of the penalty ½ λ · |weights|², of which each step takes its share of an epoch.
  float decay;
  Random random;
  Move move;

  float penaltySince(double time) const { return static_cast<float>(decay * (to - time)); }
};

/// A network in training. It refers to its own weights, so it stays where it is made.
class Network {
 public:
  explicit Network(Weights initial) : weights(std::move(initial)) {}
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  /// The number of examples that an epoch shuffles and cuts into batches.
  virtual int examples() const = 0;
  /// Hands the batch's gradient to `step.move`, and returns its summed loss, without the penalty.
  virtual Task<double> learn(Context& context, std::span<const int> batch, const Step& step) = 0;
  /// Called once after pre-training, if there is any.
  virtual void endPretraining() {}
  /// The recommender that has the given weights.
  virtual RecommenderPtr model(const Weights& from) const = 0;

  Weights weights;
};

}  // namespace shelfwise::neural
