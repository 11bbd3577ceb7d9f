#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/context.h"
#include "core/function_ref.h"
#include "kernels/adam.h"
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
  std::vector<std::span<float>> arrays();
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
  /// One step of Adam. `epoch` counts from 0, with a fraction. Returns the batch's summed loss.
  virtual Task<double> learn(Context& context, std::span<const int> batch, double epoch,
                             Random random) = 0;
  /// Called once, after any pre-training epochs, which have negative numbers.
  virtual void endPretraining() {}
  /// The recommender that has the given weights.
  virtual RecommenderPtr model(const Weights& from) const = 0;
  /// Adam's moments in the order of `Weights::arrays`. No gradient is stored but in these.
  virtual std::vector<const Moments*> moments() const = 0;

  Weights weights;
};

struct Schedule {
  /// With held-out users, the most epochs.
  int epochs;
  /// The held-out users cannot stop training before this many.
  int leastEpochs;
  int pretrainingEpochs;
  int batchSize;
  /// 0 turns early stopping off.
  int heldOutUsers;
  /// Whether to train again on all users, for the epochs and regularisation that were chosen.
  bool refit;
  /// The regularisation to start from.
  float regularization;
  /// Above 1, the regularisation is also multiplied or divided by this while that helps.
  float searchFactor;

  SHELFWISE_FIELDS(epochs, leastEpochs, pretrainingEpochs, batchSize, heldOutUsers, refit,
                   regularization, searchFactor)
};

struct Fit {
  RecommenderPtr model;
  int epochs = 0;
  float regularization = 0;
  /// NDCG@100 on the held-out users after each epoch, at the chosen regularisation.
  Floats curve;

  SHELFWISE_FIELDS(model, epochs, regularization, curve)
};

using NetworkMaker =
    FunctionRef<std::unique_ptr<Network>(const SparseMatrix& interactions, float regularization)>;

/// Trains, with early stopping and a search if the schedule holds users out. The result has the
/// same bits as a run with its epochs and regularisation that holds out nobody (after a refit) or
/// the same users (without one).
Task<Fit> fit(Context& context, const Log& log, const Schedule& schedule, NetworkMaker make);

}  // namespace shelfwise::neural
