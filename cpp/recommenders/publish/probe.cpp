#include "recommenders/publish/probe.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/vector.h"
#include "recommenders/validation.h"

namespace shelfwise {
namespace {

constexpr int kRowsPerReport = 512;
constexpr int kProbedLength = 16;
constexpr float kLinearGrowth = 0.95F;

/// A constant changes no ranking, but in logits it can dwarf the rest. The items where `scored` is
/// 0 never have a score, and stay as they are.
void centre(std::span<float> values, const Floats& scored) {
  float total = 0;
  float count = 0;
  for (int item = 0; item < sizeOf(values); ++item) {
    total += scored[item] != 0 ? values[item] : 0;
    count += scored[item] != 0 ? 1 : 0;
  }
  for (int item = 0; item < sizeOf(values); ++item) {
    if (scored[item] != 0) values[item] -= total / count;
  }
}

}  // namespace

Log Probe::historiesOf(const Ints& items, int length) const {
  Events events{model_.items(), {0}, {}, {}, {}, {}, isOrdered_};
  for (int end = length; end <= sizeOf(items); end += length) {
    for (int at = end - length; at < end; ++at) events.items.push_back(items_[items[at]]);
    events.offsets.push_back(end);
    events.users.push_back(-1);
  }
  events.weights.assign(events.items.size(), 1);
  return Log(events);
}

bool Probe::narrow(std::span<const float> scores, std::span<float> row) const {
  bool hasScore = false;
  for (int item = 0; item < size(); ++item) {
    const float score = scores[items_[item]];
    hasScore = hasScore || std::isfinite(score);
    row[item] = std::isfinite(score) ? score : 0;
  }
  return hasScore;
}

Task<> Probe::forRows(Context& context, const Ints& sources, double work, RowFunction use,
                      const char* phase) const {
  const Log histories = historiesOf(sources, 1);
  const int batch = std::min(scoringBatch(model_.items()), 16);
  int start = 0;
  const auto scoreRange = [&](int begin, int end, int /*thread*/) {
    Matrix scores(batch, model_.items());
    Floats row(size());
    for (int first = start + begin; first < start + end; first += batch) {
      const int count = std::min(batch, start + end - first);
      model_.scoreBatch(histories, first, scores.view().rowRange(0, count));
      for (int i = 0; i < count; ++i) {
        if (narrow(scores.row(i), row) && !bias.empty()) {
          addScaled(row, -1, bias);
          centre(row, bias);
        }
        use(sources[first + i], row);
      }
    }
  };
  for (; start < sizeOf(sources); start += kRowsPerReport) {
    if (phase != nullptr) context.report(phase, start, sizeOf(sources));
    co_await context.forRanges(std::min(kRowsPerReport, sizeOf(sources) - start),
                               model_.scoringWork(1) + work + kScalarWork * size(), scoreRange);
  }
  if (phase != nullptr) context.report(phase, sizeOf(sources), sizeOf(sources));
}

Task<> Probe::findBias(Context& context, Ints sample) {
  Ints isKnown(size());
  const auto note = [&](int item, std::span<float> row) { isKnown[item] = norm(row) > 0 ? 1 : 0; };
  co_await forRows(context, sample, 0, note);
  std::erase_if(sample, [&](int item) { return isKnown[item] == 0; });
  const int length = std::min(kProbedLength, sizeOf(sample) / 2);
  if (length < 2) co_return;
  const Log whole = historiesOf(sample, length);
  const Log singles = historiesOf(sample, 1);
  const int count = whole.sets.rows;
  Matrix sums(count, size());
  Matrix truths(count, size());
  const auto ask = [&](int begin, int end, int /*thread*/) {
    Floats scores(model_.items());
    Floats row(size());
    for (int history = begin; history < end; ++history) {
      model_.score(whole.row(history), scores);
      narrow(scores, truths.row(history));
      for (int at = 0; at < length; ++at) {
        model_.score(singles.row(history * length + at), scores);
        narrow(scores, row);
        addScaled(sums.row(history), 1, row);
      }
    }
  };
  co_await context.forRanges(count, 2 * length * model_.scoringWork(1), ask);

  Floats mean(size());
  for (int h = 0; h < count; ++h)
    addScaled(mean, 1 / static_cast<float>(count * length), sums.row(h));
  Floats common = mean;
  centre(common, mean);
  // Least squares for truth = α · (sum − length · mean) + β · mean. The two parts are orthogonal
  // over the histories, since the first adds up to 0.
  double own = 0;
  double ownSquares = 0;
  double shared = 0;
  for (int h = 0; h < count; ++h) {
    addScaled(sums.row(h), static_cast<float>(-length), mean);
    centre(sums.row(h), mean);
    own += dot(sums.row(h), truths.row(h));
    ownSquares += dot(sums.row(h), sums.row(h));
    shared += dot(common, truths.row(h));
  }
  const double sharedSquares = 1.0 * count * dot(common, common);
  if (!(sharedSquares > 0)) co_return;
  const bool isImpersonal = ownSquares < 1e-8 * sharedSquares;
  const double ratio = isImpersonal ? 1 : shared / sharedSquares / (own / ownSquares);
  const double growth = std::log(std::max(ratio, 1.0)) / std::log(length);
  if (!(growth < kLinearGrowth)) co_return;
  bias = std::move(mean);
  biasGrowth = static_cast<float>(growth);
}

Task<float> Probe::findDecay(Context& context, const Ints& sample) const {
  constexpr int kLeaders = 10;
  const Log pairs = historiesOf(sample, 2);
  const Log singles = historiesOf(sample, 1);
  Floats scores(model_.items());
  double alone = 0;
  double aged = 0;
  for (int pair = 0; pair < pairs.sets.rows; ++pair) {
    const History both = pairs.row(pair);
    const int older = both.indices.front() == both.events.indices.front() ? 0 : 1;
    model_.score(singles.row(2 * pair), scores);
    for (const int target : topK(scores, kLeaders)) {
      const Floats terms = model_.contributions(both, target);
      if (terms.empty()) continue;
      alone += scores[target];
      aged += terms[older];
    }
    co_await context.spend(2 * model_.scoringWork(1));
  }
  co_return aged > 0 && alone > aged ? static_cast<float>(std::log2(alone / aged)) : 0;
}

Floats Probe::cosines(int item, const Ints& others) const {
  Ints own(others.size());
  std::ranges::transform(others, own.begin(), [&](int other) { return items_[other]; });
  Floats result(others.size());
  model_.cosines(items_[item], own, result);
  return result;
}

}  // namespace shelfwise
