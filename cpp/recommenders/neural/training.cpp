#include "recommenders/neural/training.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "kernels/vector.h"
#include "recommenders/validation.h"

namespace shelfwise::neural {
namespace {

constexpr std::uint64_t kEpochStream = 0x65706F63;
constexpr int kCutoff = 100;
/// Smaller gains in NDCG do not keep training or a search going.
constexpr double kLeastGain = 0.001;
constexpr int kLeastPatience = 3;
constexpr int kMostSearchSteps = 3;
constexpr int kAveragesPerEpoch = 4;
/// The weights after step t count t³ in the average, whatever the last step turns out to be.
constexpr double kAveragingPower = 4;
/// An epoch whose loss is this many times the first batch's has blown up, even if it is finite.
constexpr double kMostLossGrowth = 1000;

[[noreturn]] void rejectDiverged() {
  throw Error("diverged", "Training diverged. Lower `learningRate`, or leave it unset.");
}

/// One network on one set of users. Its model is an average of the weights along the way (Shamir
/// and Zhang, 2013), which removes the noise of a high learning rate without knowing the last
/// epoch.
class Run {
 public:
  Run(std::unique_ptr<Network> network, const Schedule& schedule)
      : network_(std::move(network)), schedule_(schedule), average_(network_->weights) {}

  Task<> pretrain(Context& context) {
    for (int epoch = -schedule_.pretrainingEpochs; epoch < 0; ++epoch) {
      co_await train(context, epoch, "pre-training", schedule_.pretrainingEpochs);
    }
    network_->endPretraining();
  }

  Task<> train(Context& context, int epoch, const char* phase, int total) {
    const int done = epoch < 0 ? total + epoch : epoch;
    if (done == 0) context.report(phase, 0, total);
    Random random = context.random(kEpochStream).fork(epoch);
    Ints order = sequence(network_->examples());
    random.shuffle(order);
    // Batches of equal size, since Adam would take a full step on a last batch of one example.
    const std::int64_t count = sizeOf(order);
    const std::int64_t batches = (count + schedule_.batchSize - 1) / schedule_.batchSize;
    double loss = 0;
    for (std::int64_t batch = 0; batch < batches; ++batch) {
      const std::span examples(order.begin() + static_cast<int>(count * batch / batches),
                               order.begin() + static_cast<int>(count * (batch + 1) / batches));
      const double share = static_cast<double>(batch) / static_cast<double>(batches);
      loss += co_await network_->learn(context, examples, epoch + share, random.fork(batch));
      if (!std::isfinite(loss)) rejectDiverged();
      if (firstLoss_ < 0) firstLoss_ = std::abs(loss) / sizeOf(examples);
      if (epoch >= 0 && (batch + 1) * kAveragesPerEpoch % batches < kAveragesPerEpoch) {
        co_await updateAverage(context);
      }
    }
    loss /= std::max(sizeOf(order), 1);
    if (loss > kMostLossGrowth * (firstLoss_ + 1)) rejectDiverged();
    context.report(phase, done + 1, total, loss);
  }

  RecommenderPtr model() {
    if (!std::ranges::all_of(average_.arrays(), allFinite)) rejectDiverged();
    return network_->model(average_);
  }

 private:
  Task<> updateAverage(Context& context) {
    const auto kept = static_cast<float>(std::pow(averaged_ / (averaged_ + 1.0), kAveragingPower));
    ++averaged_;
    const auto averages = average_.arrays();
    const auto latest = network_->weights.arrays();
    for (int i = 0; i < sizeOf(averages); ++i) {
      const auto blend = [&](int begin, int end, int /*thread*/) {
        const auto part = averages[i].subspan(begin, end - begin);
        scale(part, kept);
        addScaled(part, 1 - kept, latest[i].subspan(begin));
      };
      co_await context.forRanges(sizeOf(averages[i]), 8, blend);
    }
  }

  std::unique_ptr<Network> network_;
  const Schedule& schedule_;
  Weights average_;
  int averaged_ = 0;
  double firstLoss_ = -1;
};

float bestNdcg(const Fit& trial) { return trial.curve[trial.epochs - 1]; }

/// Trains until a third more epochs have brought no real gain, and keeps the best epoch.
Task<Fit> stopEarly(Context& context, const Split& split, const Schedule& schedule,
                    NetworkMaker make, float regularization) {
  Run run(make(split.training->sets, regularization), schedule);
  co_await run.pretrain(context);
  Fit best;
  best.regularization = regularization;
  const int least = std::min(schedule.leastEpochs, schedule.epochs);
  int lastGain = least;
  for (int epochs = 1; epochs <= schedule.epochs; ++epochs) {
    co_await run.train(context, epochs - 1, schedule.refit ? "tuning" : "training",
                       schedule.epochs);
    RecommenderPtr model = run.model();
    const Floats ndcgs =
        co_await ndcgOfModel(context, *model, *split.histories, split.targets, kCutoff);
    const double ndcg = 1.0 * sum(ndcgs) / sizeOf(ndcgs);
    best.curve.push_back(static_cast<float>(ndcg));
    if (epochs < least) continue;
    if (ndcg > best.curve[lastGain - 1] + kLeastGain) lastGain = epochs;
    if (epochs == least || best.curve.back() > bestNdcg(best)) {
      best.epochs = epochs;
      if (!schedule.refit) best.model = std::move(model);
    }
    if (epochs - lastGain >= std::max(kLeastPatience, lastGain / 3)) break;
  }
  co_return best;
}

/// Walks the regularisation up while that helps, or else down.
Task<Fit> search(Context& context, const Split& split, const Schedule& schedule,
                 NetworkMaker make) {
  Fit best = co_await stopEarly(context, split, schedule, make, schedule.regularization);
  for (const float factor : {schedule.searchFactor, 1 / schedule.searchFactor}) {
    if (schedule.searchFactor <= 1 || best.regularization != schedule.regularization) break;
    for (int step = 0; step < kMostSearchSteps; ++step) {
      Fit trial = co_await stopEarly(context, split, schedule, make, best.regularization * factor);
      if (bestNdcg(trial) < bestNdcg(best) + kLeastGain) break;
      best = std::move(trial);
    }
  }
  co_return best;
}

}  // namespace

std::vector<std::span<float>> Weights::arrays() {
  std::vector<std::span<float>> all;
  all.reserve(tables.size() + 2 * layers.size());
  for (Matrix& table : tables) all.emplace_back(table.values);
  for (Layer& layer : layers) {
    all.emplace_back(layer.weights.values);
    all.emplace_back(layer.bias);
  }
  return all;
}

Task<Fit> fit(Context& context, const Log& log, const Schedule& schedule, NetworkMaker make) {
  Fit result;
  result.epochs = schedule.epochs;
  result.regularization = schedule.regularization;
  if (schedule.heldOutUsers > 0) {
    const Split split = holdOutUsers(context, log, schedule.heldOutUsers);
    if (split.targets.rows > 0) result = co_await search(context, split, schedule, make);
  }
  if (result.model) co_return result;

  Run run(make(log.sets, result.regularization), schedule);
  co_await run.pretrain(context);
  for (int epoch = 0; epoch < result.epochs; ++epoch) {
    co_await run.train(context, epoch, "training", result.epochs);
  }
  result.model = run.model();
  co_return result;
}

}  // namespace shelfwise::neural
