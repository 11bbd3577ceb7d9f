#include "recommenders/linear/slim.h"

#include <algorithm>
#include <cmath>

#include "kernels/sparse_gram.h"
#include "kernels/vector.h"
#include "recommenders/linear/blocks.h"
#include "recommenders/linear/item_weights.h"

namespace shelfwise {
namespace {

constexpr int kMostRounds = 6;
constexpr int kJoinersPerRound = 96;
constexpr int kMostWeights = kMostRounds * kJoinersPerRound;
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
Floats solveItem(ConstView gram, const Floats& inverseCurvatures, int item,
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
      const float* row = gram.row(set[i]).data();
      for (int j = 0; j <= i; ++j) ownGram(i, j) = ownGram(j, i) = row[set[j]];
      ownWeights[i] = weights[set[i]];
      ownSlopes[i] = slopes[set[i]];
    }
    descend(ownGram, ownWeights, ownSlopes, options);
    for (int i = 0; i < sizeOf(set); ++i) weights[set[i]] = ownWeights[i];
    std::erase_if(set, [&](int member) { return weights[member] == 0; });
  }
  return weights;
}

double workPerItem(int items) { return 600.0 * items + 2e6; }

Floats inverseCurvaturesOf(ConstView gram, float regularization) {
  Floats inverses(gram.rows);
  for (int i = 0; i < gram.rows; ++i)
    inverses[i] = gram(i, i) > 0 ? 1 / (gram(i, i) + regularization) : 0;
  return inverses;
}

Task<SparseMatrix> slimWhole(Context& context, const SparseMatrix& x, const SparseMatrix& byItem,
                             SlimOptions options) {
  constexpr int kItemsPerReport = 256;
  const int items = x.columns;
  context.report("solving", 0, items);
  const Matrix gram = co_await symmetricProduct(context, byItem, x, Triangles::kBoth);
  const Floats inverses = inverseCurvaturesOf(gram, options.regularization);
  RowCollector byTarget(items, items);
  for (int first = 0; first < items; first += kItemsPerReport) {
    const int count = std::min(kItemsPerReport, items - first);
    const auto solveItems = [&](int begin, int end, int /*thread*/) {
      for (int item = first + begin; item < first + end; ++item)
        byTarget.keepLargest(item, kMostWeights, solveItem(gram, inverses, item, options));
    };
    co_await context.forRanges(count, workPerItem(items), solveItems);
    context.report("solving", first + count, items);
  }
  co_return co_await bySource(context, byTarget.join(), options.neighbors);
}

}  // namespace

Task<SparseMatrix> slimByBlocks(Context& context, const SparseMatrix& x, const SparseMatrix& byItem,
                                SlimOptions options, int nearest) {
  RowCollector byTarget(x.columns, x.columns);
  const auto workOf = [](const Block& block) {
    return sizeOf(block.owned) * workPerItem(sizeOf(block.members));
  };
  const auto solve = [&](const Block& block, View gram) {
    const Floats inverses = inverseCurvaturesOf(gram, options.regularization);
    for (const int place : block.owned) {
      byTarget.keepLargest(block.members[place], 2 * std::min(options.neighbors, gram.rows),
                           solveItem(gram, inverses, place, options), block.members);
    }
  };
  co_await solveInBlocks(context, x, byItem, nearest, workOf, solve);
  co_return co_await bySource(context, byTarget.join(), options.neighbors);
}

Task<RecommenderPtr> trainSlim(Context& context, const Log& log, SlimOptions options) {
  const SparseMatrix x = Confidence()(log.sets);
  const SparseMatrix byItem = transposed(x);
  co_await context.spend(4 * kScalarWork * x.entries());
  const int nearest = std::clamp(options.neighbors, 64, 160);
  Task<SparseMatrix> solving = options.exact ? slimWhole(context, x, byItem, options)
                                             : slimByBlocks(context, x, byItem, options, nearest);
  co_return makeItemWeights(co_await solving);
}

}  // namespace shelfwise
