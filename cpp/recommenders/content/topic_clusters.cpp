#include "recommenders/content/topic_clusters.h"

#include <algorithm>
#include <utility>

#include "clustering/k_means.h"
#include "core/error.h"
#include "kernels/gemm.h"
#include "kernels/vector.h"
#include "recommenders/content/likeness.h"

namespace shelfwise {
namespace {

/// The nearest mean has the largest x·m − ½‖m‖².
void findNearest(ConstView rows, const Matrix& means, std::span<int> nearest) {
  Floats offsets(means.rows);
  for (int c = 0; c < means.rows; ++c) offsets[c] = -0.5F * dot(means.row(c), means.row(c));
  Floats closeness(means.rows);
  for (int i = 0; i < rows.rows; ++i) {
    multiplyVector(closeness, means, rows.row(i));
    addScaled(closeness, 1, offsets);
    nearest[i] = largestAt(closeness);
  }
}

Matrix meansOf(const Matrix& rows, const Ints& assignments, int clusters) {
  Matrix means(clusters, rows.columns);
  Floats sizes(clusters);
  for (int i = 0; i < rows.rows; ++i) {
    addScaled(means.row(assignments[i]), 1, rows.row(i));
    ++sizes[assignments[i]];
  }
  for (int c = 0; c < clusters; ++c) scale(means.row(c), 1 / std::max(sizes[c], 1.0F));
  return means;
}

class TopicClusters final : public Recommender {
 public:
  TopicClusters(const Mixtures& mixtures, const Matrix& means)
      : directions_(rootMixtures(mixtures)), clusters_(directions_.rows) {
    findNearest(mixtures.dense(), means, clusters_);
    for (int item = 0; item < directions_.rows; ++item) {
      if (mixtures.loads.row(item).empty()) clusters_[item] = -1;
    }
  }

  int items() const override { return directions_.rows; }

  void score(const History& history, std::span<float> scores) const override {
    constexpr int kReadAtOnce = 32;
    std::ranges::fill(scores, kNoScore);
    Ints read(history.indices.begin(), history.indices.end());
    std::erase_if(read, [&](int item) { return clusters_[item] < 0; });
    for (int first = 0; first < sizeOf(read); first += kReadAtOnce) {
      const auto some = std::span(read).subspan(first, std::min(kReadAtOnce, sizeOf(read) - first));
      const Matrix rows = selectRows(directions_, some);
      Matrix cosines(rows.rows, items());
      gemm(cosines, rows, transpose(directions_));
      for (int at = 0; at < rows.rows; ++at) {
        for (int item = 0; item < items(); ++item) {
          const float apart = clusters_[item] == clusters_[some[at]] ? 0 : 1;
          if (clusters_[item] >= 0)
            scores[item] = std::max(scores[item], cosines(at, item) - apart);
        }
      }
    }
  }

  double scoringWork(double historyLength) const override {
    return (historyLength + 4) * items() * (directions_.columns + kScalarWork);
  }

  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    rowCosines(directions_, item, others, result);
  }

  /// The whole score comes from the one viewed item that gives the largest.
  Floats contributions(const History& history, int item) const override {
    Floats each(history.size(), kNoScore);
    for (int at = 0; at < history.size(); ++at) {
      const int read = history.indices[at];
      const float apart = clusters_[item] == clusters_[read] ? 0 : 1;
      if (clusters_[read] >= 0)
        each[at] = dot(directions_.row(item), directions_.row(read)) - apart;
    }
    Floats terms(each.size());
    for (const int best : topK(each, 1)) terms[best] = each[best];
    return terms;
  }

  Tensors tensors() const override { return {}; }

 private:
  Matrix directions_;
  Ints clusters_;
};

}  // namespace

Task<Matrix> clusterMixtures(Context& context, const Content& content, int clusters) {
  constexpr int kPasses = 50;
  const Mixtures& mixtures = content.mixtures;
  Ints used = sequence(content.items());
  std::erase_if(used, [&](int item) { return mixtures.loads.row(item).empty(); });
  if (used.empty()) co_return Matrix(1, mixtures.loads.columns);
  clusters = std::min(clusters, sizeOf(used));
  const Matrix rows = selectRows(mixtures.dense(), used);

  // Spherical k-means, with its restarts, gives the start.
  Matrix directions = rows;
  normalizeRows(directions);
  const Floats weights(rows.rows, 1);
  const KMeansOptions options{clusters, 5, kPasses, 0, "clustering"};
  KMeansResult start = co_await kMeans(context, directions, weights, options);
  Ints assignments = std::move(start.assignments);
  for (int pass = 0; pass < kPasses; ++pass) {
    const Matrix means = meansOf(rows, assignments, clusters);
    const Ints before = assignments;
    const auto assign = [&](int begin, int end, int /*thread*/) {
      findNearest(rows.view().rowRange(begin, end), means, std::span(assignments).subspan(begin));
    };
    co_await context.forRanges(rows.rows, 2.0 * sizeOf(means.values), assign);
    if (assignments == before) break;
  }
  co_return meansOf(rows, assignments, clusters);
}

RecommenderPtr makeTopicClusters(const Content& content, const Matrix& means) {
  requireIntact(means.rows > 0 && means.columns == content.mixtures.loads.columns,
                "a mean mixture for each cluster");
  return std::make_shared<TopicClusters>(content.mixtures, means);
}

}  // namespace shelfwise
