#include "recommenders/linear/slim.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/sparse_gram.h"
#include "kernels/vector.h"
#include "recommenders/linear/item_weights.h"

namespace shelfwise {
namespace {

constexpr int kMostRounds = 6;
constexpr int kJoinersPerRound = 96;
constexpr int kMostPasses = 40;
/// A weight that would move by less is settled.
constexpr float kTolerance = 1e-4F;

/// Coordinate descent on a working set, whose own Gram matrix stays in the cache. `slopes` is
/// Xᵀ(x_j − Xw) on that set.
void descend(const Matrix& gram, Floats& weights, Floats& slopes, const SlimOptions& options) {
  for (int pass = 0; pass < kMostPasses; ++pass) {
    float largest = 0;
    for (int i = 0; i < gram.rows; ++i) {
      const float pull = slopes[i] + gram(i, i) * weights[i] - options.sparsity;
      const float step = std::max(pull, 0.0F) / (gram(i, i) + options.regularization) - weights[i];
      if (step == 0) continue;
      weights[i] += step;
      addScaled(slopes, -step, gram.row(i));
      largest = std::max(largest, std::abs(step));
    }
    if (largest < kTolerance) return;
  }
}

/// Each round takes in the items whose weight would rise most, and drops those that end at zero.
Floats solveItem(const Matrix& gram, const Floats& inverseCurvatures, int item,
                 const SlimOptions& options) {
  Floats weights(gram.rows);
  Ints set;
  for (int round = 0; round < kMostRounds; ++round) {
    Floats slopes(gram.row(item).begin(), gram.row(item).end());
    Floats negated;
    for (const int member : set) negated.push_back(-weights[member]);
    addRows(slopes, {set, negated}, gram);

    Floats steps(gram.rows);
    for (int i = 0; i < gram.rows; ++i) {
      const float step = (slopes[i] - options.sparsity) * inverseCurvatures[i];
      steps[i] = step > kTolerance && weights[i] == 0 ? step : kNoScore;
    }
    steps[item] = kNoScore;
    const Ints joiners = topK(steps, kJoinersPerRound);
    if (joiners.empty()) break;
    set.insert(set.end(), joiners.begin(), joiners.end());
    std::ranges::sort(set);

    Matrix ownGram(sizeOf(set), sizeOf(set));
    Floats ownWeights(set.size());
    Floats ownSlopes(set.size());
    for (int i = 0; i < sizeOf(set); ++i) {
      for (int j = 0; j <= i; ++j) ownGram(i, j) = ownGram(j, i) = gram(set[i], set[j]);
      ownWeights[i] = weights[set[i]];
      ownSlopes[i] = slopes[set[i]];
    }
    descend(ownGram, ownWeights, ownSlopes, options);
    for (int i = 0; i < sizeOf(set); ++i) weights[set[i]] = ownWeights[i];
    std::erase_if(set, [&](int member) { return weights[member] == 0; });
  }
  return weights;
}

}  // namespace

Task<RecommenderPtr> trainSlim(Context& context, const Log& log, SlimOptions options) {
  const int items = log.sets.columns;
  context.report("solving", 0, items);
  const SparseMatrix x = Confidence()(log.sets);
  const SparseMatrix byItem = transposed(x);
  const Matrix gram = co_await symmetricProduct(context, byItem, x, Triangles::kBoth);
  Floats inverseCurvatures(items);
  for (int i = 0; i < items; ++i) {
    inverseCurvatures[i] = gram(i, i) > 0 ? 1 / (gram(i, i) + options.regularization) : 0;
  }

  constexpr int kItemsPerReport = 256;
  RowCollector byTarget(items, items);
  for (int first = 0; first < items; first += kItemsPerReport) {
    const int count = std::min(kItemsPerReport, items - first);
    const auto solveItems = [&](int begin, int end, int /*thread*/) {
      for (int item = first + begin; item < first + end; ++item) {
        byTarget.keepLargest(item, kMostRounds * kJoinersPerRound,
                             solveItem(gram, inverseCurvatures, item, options));
      }
    };
    co_await context.forRanges(count, 2000.0 * items, solveItems);
    context.report("solving", first + count, items);
  }
  co_return makeItemWeights(bySource(byTarget.join(), options.neighbors));
}

}  // namespace shelfwise
