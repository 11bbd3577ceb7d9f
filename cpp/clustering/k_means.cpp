#include "clustering/k_means.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/error.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr std::uint64_t kStream = 0x63EA;
/// A run ends when fewer than one row in this many moves.
constexpr int kSettledRows = 1000;
/// A row moves only for this much more cosine, so that rounding cannot pass it back and forth.
constexpr float kLeastGain = 1e-6F;
/// Once fewer than one row in this many moves, passes over all rows alternate with quick ones.
constexpr int kCalmRows = 12;
/// A quick pass takes one row in this many: those with the least lead over a second cluster.
constexpr int kBorderRows = 6;
constexpr int kQuickPasses = 6;
constexpr int kLeastRowsForQuickPasses = 2000;

/// k-means++ (Arthur and Vassilvitskii, 2007): each centre is the best of four rows, one for each
/// SIMD lane, drawn in proportion to their distance from the centres so far. Returns each row's
/// nearest centre.
Task<Ints> seedClusters(Context& context, Rows rows, const Floats& weights, int clusters,
                        Random random) {
  Ints nearest(rows.count);
  Floats distances(rows.count, 2);
  std::vector<double> cumulative(rows.count);
  Matrix trials(rows.width, kLanes);
  Matrix trialDistances(rows.count, kLanes);
  const auto measure = [&](int begin, int end, int /*thread*/) {
    const Matrix cosines = rows.times(begin, end, trials);
    for (int i = begin; i < end; ++i) {
      const Float4 distance = max4(1 - load(cosines.row(i - begin).data()), splat(0));
      store(trialDistances.row(i).data(), min4(distance, splat(distances[i])));
    }
  };

  for (int cluster = 0; cluster < clusters; ++cluster) {
    double total = 0;
    for (int i = 0; i < rows.count; ++i) cumulative[i] = total += weights[i] * distances[i];
    std::ranges::fill(trials.values, 0.0F);
    int row = 0;
    for (int trial = 0; trial < kLanes; ++trial) {
      // The best first centre would be much the same in every restart, so it gets one draw.
      if (cluster > 0 || trial == 0) {
        const auto drawn = std::ranges::upper_bound(cumulative, total * random.uniform());
        row = std::min(static_cast<int>(drawn - cumulative.begin()), rows.count - 1);
      }
      rows.addToColumn(trials, trial, 1, row);
    }
    co_await context.forRanges(rows.count, rows.work(kLanes), measure);

    Float4 costs = {};
    for (int i = 0; i < rows.count; ++i) costs += weights[i] * load(trialDistances.row(i).data());
    std::array<float, kLanes> savings{};
    store(savings.data(), -costs);
    const int best = largestAt(savings);
    for (int i = 0; i < rows.count; ++i) {
      if (trialDistances(i, best) < distances[i]) nearest[i] = cluster;
      distances[i] = trialDistances(i, best);
    }
    co_await context.spend(3 * kScalarWork * rows.count + rows.width);
  }
  co_return std::move(nearest);
}

/// Lloyd's iteration. It keeps each cluster's sum up to date, so that a pass costs one product and
/// the moves.
class Lloyd {
 public:
  Lloyd(Rows rows, const Floats& weights, int clusters)
      : rows_(rows),
        weights_(weights),
        clusters_(clusters),
        sums_(rows.width, roundUp(clusters)),
        inverseLengths_(sums_.columns),
        assignments_(rows.count, -1),
        cosines_(rows.count),
        doubts_(rows.count) {}

  Task<KMeansResult> run(Context& context, Ints wanted, int iterations) {
    const Ints all = sequence(rows_.count);
    co_await move(context, wanted);
    for (int iteration = 1; iteration <= iterations; ++iteration) {
      const int moved = co_await pass(context, rows_, all, wanted);
      if (moved <= rows_.count / kSettledRows || iteration == iterations) break;
      if (moved < rows_.count / kCalmRows && rows_.count >= kLeastRowsForQuickPasses &&
          rows_.sparse == nullptr) {
        co_await settleBorders(context, wanted);
      }
    }
    co_return finish();
  }

 private:
  /// Row i of `some` is row `indices[i]` of the whole. Returns the number that moved.
  Task<int> pass(Context& context, Rows some, const Ints& indices, Ints& wanted) {
    const auto choose = [&](int begin, int end, int /*thread*/) {
      Matrix products = some.times(begin, end, sums_);
      for (int i = begin; i < end; ++i) chooseFor(indices[i], products.row(i - begin), wanted);
    };
    co_await context.forRanges(some.count, some.work(sums_.columns), choose, 16);
    fillEmptyClusters(wanted);
    co_return co_await move(context, wanted);
  }

  Task<> settleBorders(Context& context, Ints& wanted) {
    const Ints indices = topK(doubts_, rows_.count / kBorderRows);
    const Matrix border = selectRows(*rows_.dense, indices);
    for (int quick = 0; quick < kQuickPasses; ++quick) {
      const int moved = co_await pass(context, border, indices, wanted);
      if (moved <= rows_.count / kSettledRows / 2) break;
    }
  }

  /// `cosines` comes as the row's products with the sums.
  void chooseFor(int row, std::span<float> cosines, Ints& wanted) {
    for (int j = 0; j < sums_.columns; j += kLanes) {
      store(&cosines[j], load(&cosines[j]) * load(&inverseLengths_[j]));
    }
    const std::span<float> inUse = cosines.first(clusters_);
    const float own = std::exchange(inUse[wanted[row]], -1.0F);
    const float rival = maximum(inUse);
    const bool moves = rival > own + kLeastGain;
    if (moves) wanted[row] = largestAt(inUse);
    cosines_[row] = moves ? rival : own;
    doubts_[row] = rival - own;
  }

  /// Gives each empty cluster the row that fits worst, of those that do not leave another empty.
  void fillEmptyClusters(Ints& wanted) const {
    Ints sizes(clusters_);
    for (const int cluster : wanted) ++sizes[cluster];
    if (std::ranges::min(sizes) > 0) return;
    Floats misfits = cosines_;
    scale(misfits, -1);
    const Ints worst = topK(misfits, clusters_);
    int next = 0;
    for (int cluster = 0; cluster < clusters_; ++cluster) {
      if (sizes[cluster] > 0) continue;
      while (sizes[wanted[worst[next]]] == 1) ++next;
      --sizes[wanted[worst[next]]];
      wanted[worst[next]] = cluster;
      sizes[cluster] = 1;
    }
  }

  /// Returns the number of rows that moved.
  Task<int> move(Context& context, const Ints& wanted) {
    Ints movers;
    for (int i = 0; i < rows_.count; ++i) {
      if (wanted[i] != assignments_[i]) movers.push_back(i);
    }
    const double work = 8 * rows_.work(0);
    for (const int i : movers) {
      if (assignments_[i] >= 0) rows_.addToColumn(sums_, assignments_[i], -weights_[i], i);
      rows_.addToColumn(sums_, wanted[i], weights_[i], i);
      assignments_[i] = wanted[i];
      co_await context.spend(work);
    }

    Floats squares(sums_.columns);
    for (int j = 0; j < sums_.rows; ++j) {
      const float* sums = sums_.row(j).data();
      for (int c = 0; c < sums_.columns; c += kLanes) {
        store(&squares[c], load(&squares[c]) + load(sums + c) * load(sums + c));
      }
    }
    // Σ cos(row, centroid) over a cluster is the length of the cluster's sum.
    totalCosine_ = 0;
    for (int c = 0; c < clusters_; ++c) {
      const float length = std::sqrt(squares[c]);
      inverseLengths_[c] = length > 0 ? 1 / length : 0;
      totalCosine_ += length;
    }
    co_await context.spend(4.0 * sums_.rows * sums_.columns);
    co_return sizeOf(movers);
  }

  KMeansResult finish() {
    Matrix centroids(sums_.rows, clusters_);
    for (int j = 0; j < sums_.rows; ++j) {
      for (int c = 0; c < clusters_; ++c) centroids(j, c) = sums_(j, c) * inverseLengths_[c];
    }
    return {std::move(assignments_), std::move(centroids), totalCosine_ / sum(weights_)};
  }

  Rows rows_;
  const Floats& weights_;
  int clusters_;
  /// Width × clusters, padded to whole lanes.
  Matrix sums_;
  Floats inverseLengths_;
  Ints assignments_;
  Floats cosines_;
  /// How far the best other cluster was ahead of each row's own, at its last pass.
  Floats doubts_;
  double totalCosine_ = 0;
};

}  // namespace

int largestAt(std::span<const float> values) {
  const float largest = maximum(values);
  for (int at = 0; at < sizeOf(values); ++at) {
    if (values[at] == largest) return at;
  }
  return 0;
}

Task<KMeansResult> kMeans(Context& context, Rows rows, const Floats& weights,
                          const KMeansOptions& options) {
  require(options.clusters >= 1 && options.clusters <= rows.count && options.iterations >= 1 &&
              options.restarts >= 1,
          "k-means has rows for its clusters");
  KMeansResult best;
  for (int restart = 0; restart < options.restarts; ++restart) {
    const Random random = context.random(kStream).fork(options.firstRestart + restart);
    Ints seeds = co_await seedClusters(context, rows, weights, options.clusters, random);
    Lloyd lloyd(rows, weights, options.clusters);
    KMeansResult result = co_await lloyd.run(context, std::move(seeds), options.iterations);
    if (restart == 0 || result.cohesion > best.cohesion) {
      best = std::move(result);
    }
    if (options.phase != nullptr) {
      context.report(options.phase, restart + 1, options.restarts, 1 - best.cohesion);
    }
  }
  co_return std::move(best);
}

}  // namespace shelfwise
