#include "recommenders/neural/output_learner.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/adam.h"
#include "kernels/vector.h"

namespace shelfwise::neural {
namespace {

constexpr std::uint64_t kDrawStream = 2;
constexpr int kMostBlockUnits = 256;
constexpr int kLeastBlockUnits = 64;
constexpr int kMostPartialSums = 32;
constexpr int kWantedBlocks = 16;

/// Chances that rise as the square root of an item's users, up to 1, and add up to `samples`.
std::vector<double> chancesOf(const SparseMatrix& targets, int samples) {
  std::vector<double> chances;
  for (const int count : columnCounts(targets)) chances.push_back(std::sqrt(count + 1.0));
  std::vector<double> sorted = chances;
  std::ranges::sort(sorted);
  double rest = std::accumulate(sorted.begin(), sorted.end(), 0.0);
  int left = samples;
  for (; left > 1 && sorted.back() * left > rest; --left, sorted.pop_back()) rest -= sorted.back();
  for (double& chance : chances) chance = std::min(1.0, chance * left / rest);
  return chances;
}

}  // namespace

OutputLearner::OutputLearner(Layer& layer, const SparseMatrix& targets, Loss loss, int samples,
                             int rows)
    : layer_(layer),
      targets_(targets),
      loss_(loss),
      units_(std::min(samples, layer.outputs())),
      blockUnits_(std::clamp(roundUp(pieceCount(units_, kWantedBlocks), 2 * kLanes),
                             kLeastBlockUnits, kMostBlockUnits)),
      outputs_(rows, units_),
      partialSums_(std::min(pieceCount(units_, blockUnits_), kMostPartialSums),
                   Matrix(rows, layer.inputs())),
      rowLearner_(layer) {
  if (units_ == layer.outputs()) return;
  chances_ = chancesOf(targets, units_);
  drawnLayer_ = {Matrix(units_, layer.inputs()), Floats(units_)};
}

/// A 16-bit multiply-add counts half, and packing a weight counts as several.
double OutputLearner::unitWork(int rows) const { return (0.5 * rows + 4) * layer_.inputs(); }

/// Systematic sampling: the chances are laid end to end, and cut at u, u + 1, u + 2 and so on.
Task<> OutputLearner::draw(Context& context, Random random) {
  const int items = layer_.outputs();
  drawn_.clear();
  standsFor_.clear();
  places_.assign(items, -1);
  double ahead = random.uniform();
  for (int item = 0; item < items && sizeOf(drawn_) < units_; ++item) {
    ahead -= chances_[item];
    // Rounding must not leave the draw short.
    if (ahead >= 0 && items - item > units_ - sizeOf(drawn_)) continue;
    ahead += 1;
    places_[item] = sizeOf(drawn_);
    drawn_.push_back(item);
    standsFor_.push_back(static_cast<float>(1 / chances_[item]));
  }
  const auto gather = [&](int begin, int end, int /*thread*/) {
    for (int place = begin; place < end; ++place) {
      std::ranges::copy(layer_.weights.row(drawn_[place]), drawnLayer_.weights.row(place).begin());
      drawnLayer_.bias[place] = layer_.bias[drawn_[place]];
    }
  };
  co_await context.spend(kScalarWork * items);
  co_await context.forRanges(units_, 8.0 * layer_.inputs(), gather);
}

float OutputLearner::sampledLoss(int i, SparseRow observed, std::span<const float> input) {
  // The user's own outputs are the drawn ones, and then their undrawn items'.
  Floats outputs(outputs_.row(i).begin(), outputs_.row(i).end());
  Ints places;
  for (const int item : observed.indices) {
    places.push_back(places_[item] < 0 ? sizeOf(outputs) : places_[item]);
    if (places_[item] < 0)
      outputs.push_back(dot(layer_.weights.row(item), input) + layer_.bias[item]);
  }
  Floats counts = standsFor_;
  counts.resize(outputs.size());
  for (const int place : places) counts[place] = 1;
  const float loss = lossAndGradient(loss_, {places, observed.values}, outputs, counts);
  std::copy_n(outputs.begin(), units_, outputs_.row(i).begin());
  std::ranges::copy(std::span(outputs).subspan(units_), undrawn_.rowValues(i).begin());
  return loss;
}

Task<> OutputLearner::learnShared(Context& context, ConstView inputs, const Step& step) {
  const int blocks = pieceCount(units_, blockUnits_);
  const double blockWork =
      blockUnits_ * (2 * unitWork(inputs.rows) + Adam::kWork * layer_.inputs());
  for (int firstBlock = 0; firstBlock < blocks; firstBlock += sizeOf(partialSums_)) {
    const auto learnBlocks = [&](int begin, int end, int /*thread*/) {
      for (int slot = begin; slot < end; ++slot) {
        const int first = (firstBlock + slot) * blockUnits_;
        const int last = std::min(first + blockUnits_, units_);
        const ConstView part = outputs_.view().block(0, first, inputs.rows, last - first);
        gemm(partialSums_[slot].view().rowRange(0, inputs.rows), part,
             shared().weights.view().rowRange(first, last), 1, firstBlock == 0 ? 0 : 1,
             precisionFor(units_, layer_.inputs()));
        Matrix byWeights(last - first, layer_.inputs());
        Floats byBias(last - first);
        weightGradients(inputs, part, byWeights, byBias);
        if (!isSampled()) moveUnits(layer_, first, byWeights, byBias, step);
        for (int i = 0; isSampled() && i < byWeights.rows; ++i) {
          rowLearner_.moveRow(drawn_[first + i], byWeights.row(i), byBias[i], step);
        }
      }
    };
    co_await context.forRanges(std::min(sizeOf(partialSums_), blocks - firstBlock), blockWork,
                               learnBlocks);
  }
}

Task<> OutputLearner::learn(Context& context, std::span<const int> users, ConstView inputs,
                            View byInputs, std::span<float> losses, const Step& step) {
  const int rows = inputs.rows;
  if (isSampled()) {
    co_await draw(context, step.random.fork(kDrawStream));
    rowLearner_.begin(step);
    undrawn_ = SparseMatrix(layer_.outputs());
    for (const int user : users) {
      for (const int item : targets_.row(user).indices) {
        if (places_[item] < 0) undrawn_.append(item, 0);
      }
      undrawn_.endRow();
    }
  }
  const auto computeUnits = [&](int begin, int end, int /*thread*/) {
    forward(shared(), inputs, outputs_.view().block(0, begin, rows, end - begin),
            precisionFor(units_, layer_.inputs()), begin);
  };
  co_await context.forRanges(units_, unitWork(rows), computeUnits, blockUnits_);

  const auto measure = [&](int begin, int end, int /*thread*/) {
    for (int i = begin; i < end; ++i) {
      const SparseRow observed = targets_.row(users[i]);
      losses[i] += isSampled() ? sampledLoss(i, observed, inputs.row(i))
                               : lossAndGradient(loss_, observed, outputs_.row(i));
    }
  };
  const double undrawnWork = 8.0 * layer_.inputs() * undrawn_.entries() / rows;
  co_await context.forRanges(rows, kScalarWork * units_ + undrawnWork, measure);
  co_await learnShared(context, inputs, step);

  const auto addUp = [&](int begin, int end, int /*thread*/) {
    for (int i = begin; i < end; ++i) {
      std::ranges::fill(byInputs.row(i), 0.0F);
      for (const Matrix& part : partialSums_) addScaled(byInputs.row(i), 1, part.row(i));
      if (isSampled()) addRows(byInputs.row(i), undrawn_.row(i), layer_.weights);
    }
  };
  co_await context.forRanges(rows, 4.0 * sizeOf(partialSums_) * layer_.inputs() + undrawnWork,
                             addUp);
  if (isSampled()) co_await rowLearner_.learn(context, undrawn_, inputs, step);
}

}  // namespace shelfwise::neural
