#include "recommenders/neural/trainer.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/error.h"
#include "kernels/vector.h"

namespace shelfwise::neural {
namespace {

constexpr std::uint64_t kEpochStream = 0x65706F63;
constexpr int kAveragesPerEpoch = 4;
/// The weights after step t count t³ in the average, whatever the last step turns out to be.
constexpr double kAveragingPower = 4;
/// An epoch whose loss is this many times the first batch's has blown up, even if it is finite.
constexpr double kMostLossGrowth = 1000;

[[noreturn]] void rejectDiverged() {
  throw Error("diverged", "Training diverged. Lower `learningRate`, or leave it unset.");
}

}  // namespace

Trainer::Trainer(std::unique_ptr<Network> network, const TrainerOptions& options)
    : network_(std::move(network)),
      options_(options),
      arrays_(network_->weights.arrays()),
      average_(options.averaging ? network_->weights : Weights{}),
      epoch_(-options.pretrainingEpochs) {
  for (const auto array : arrays_) moments_.emplace_back(array.size());
}

void Trainer::move(std::span<float> weights, std::span<const float> gradient, float penalty) {
  constexpr std::less<> kIsBefore;
  for (int i = 0; i < sizeOf(arrays_); ++i) {
    float* const first = arrays_[i].data();
    if (kIsBefore(weights.data(), first) || !kIsBefore(weights.data(), first + arrays_[i].size())) {
      continue;
    }
    adam_.move(weights, gradient, penalty, moments_[i], weights.data() - first);
    return;
  }
}

Task<> Trainer::train(Context& context, int epochs) {
  const char* const phase = epoch_ < 0 ? "pre-training" : "training";
  const int total = epoch_ < 0 ? options_.pretrainingEpochs : epochs;
  const int done = epoch_ < 0 ? total + epoch_ : epoch_;
  if (done == 0) lastLoss_ = std::numeric_limits<double>::quiet_NaN();
  context.report(phase, done, total, lastLoss_);
  if (epoch_ == 0 && options_.pretrainingEpochs > 0) network_->endPretraining();
  Random random = context.random(kEpochStream).fork(epoch_);
  Ints order = sequence(network_->examples());
  random.shuffle(order);
  const auto mover = [this](std::span<float> weights, std::span<const float> gradient,
                            float penalty) { move(weights, gradient, penalty); };
  // Batches of equal size, since Adam would take a full step on a last batch of one example.
  const std::int64_t count = sizeOf(order);
  const std::int64_t batches = (count + options_.batchSize - 1) / options_.batchSize;
  const auto timeOf = [&](std::int64_t batch) {
    return epoch_ + static_cast<double>(batch) / static_cast<double>(batches);
  };
  double loss = 0;
  for (std::int64_t batch = 0; batch < batches; ++batch) {
    const std::span examples(order.begin() + static_cast<int>(count * batch / batches),
                             order.begin() + static_cast<int>(count * (batch + 1) / batches));
    const Step step{timeOf(batch), timeOf(batch + 1), options_.regularization, random.fork(batch),
                    mover};
    adam_.advance(options_.learningRate);
    loss += co_await network_->learn(context, examples, step);
    if (!std::isfinite(loss)) rejectDiverged();
    if (firstLoss_ < 0) firstLoss_ = std::abs(loss) / sizeOf(examples);
    const bool isDue = (batch + 1) * kAveragesPerEpoch % batches < kAveragesPerEpoch;
    if (options_.averaging && epoch_ >= 0 && isDue) co_await updateAverage(context);
  }
  ++epoch_;
  lastLoss_ = loss / std::max(sizeOf(order), 1);
  if (lastLoss_ > kMostLossGrowth * (firstLoss_ + 1)) rejectDiverged();
  context.report(phase, done + 1, total, lastLoss_);
}

RecommenderPtr Trainer::model() {
  Weights& weights = options_.averaging ? average_ : network_->weights;
  if (!std::ranges::all_of(weights.arrays(), allFinite)) rejectDiverged();
  return network_->model(weights);
}

Task<> Trainer::updateAverage(Context& context) {
  const auto kept = static_cast<float>(std::pow(averaged_ / (averaged_ + 1.0), kAveragingPower));
  ++averaged_;
  const auto averages = average_.arrays();
  for (int i = 0; i < sizeOf(averages); ++i) {
    const auto blend = [&](int begin, int end, int /*thread*/) {
      const auto part = averages[i].subspan(begin, end - begin);
      scale(part, kept);
      addScaled(part, 1 - kept, arrays_[i].subspan(begin));
    };
    co_await context.forRanges(sizeOf(averages[i]), 8, blend);
  }
}

}  // namespace shelfwise::neural
