#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "kernels/adam.h"
#include "recommenders/neural/network.h"

namespace shelfwise::neural {

struct TrainerOptions {
  int batchSize;
  float learningRate;
  /// λ of the penalty ½ λ · |weights|² on the loss of the whole log. Biases have none.
  float regularization;
  bool averaging;
  int pretrainingEpochs;

  SHELFWISE_FIELDS(batchSize, learningRate, regularization, averaging, pretrainingEpochs)
};

/// Runs Adam on a network, an epoch at a time. With `averaging`, its model is an average of the
/// weights along the way (Shamir and Zhang, 2013), which removes the noise of a high learning rate
/// without knowing the last epoch.
class Trainer final : public Model {
 public:
  Trainer(std::unique_ptr<Network> network, const TrainerOptions& options);
  Tensors tensors() const override { return {}; }

  /// Trains the next epoch, those of pre-training first. `epochs` is the total that progress shows.
  Task<> train(Context& context, int epochs);
  RecommenderPtr model();

 private:
  void move(std::span<float> weights, std::span<const float> gradient, float penalty);
  Task<> updateAverage(Context& context);

  std::unique_ptr<Network> network_;
  TrainerOptions options_;
  std::vector<std::span<float>> arrays_;
  std::vector<Moments> moments_;
  Adam adam_;
  Weights average_;
  int averaged_ = 0;
  int epoch_;
  /// An example's mean loss in the first batch, and in the last epoch.
  double firstLoss_ = -1;
  double lastLoss_ = std::numeric_limits<double>::quiet_NaN();
};

using TrainerPtr = std::shared_ptr<Trainer>;

}  // namespace shelfwise::neural
