#include "recommenders/content/topic_clusters.h"

#include <algorithm>
#include <utility>

#include "clustering/k_means.h"
#include "core/error.h"
#include "kernels/gemm.h"
#include "kernels/vector.h"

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

/// The means that Euclidean k-means finds.
Task<Matrix> clusterRows(Context& context, const Matrix& rows, int clusters) {
  constexpr int kPasses = 50;
  clusters = std::min(clusters, rows.rows);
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

/// What the two forms share. The whole of a score comes from the one viewed item that gives it.
class NearestViewed : public ContentBased {
 public:
  using ContentBased::ContentBased;

  Floats contributions(const History& history, int item) const override {
    Floats each(history.size());
    Floats scores(items());
    for (int at = 0; at < history.size(); ++at) {
      scoreAmong(SparseRow{history.indices.subspan(at, 1), history.values.subspan(at, 1)},
                 {&item, 1}, scores);
      each[at] = scores[item];
    }
    Floats terms(each.size());
    for (const int best : topK(each, 1)) terms[best] = each[best];
    return terms;
  }

 protected:
  Ints withTopics(std::span<const int> items) const {
    Ints kept(items.begin(), items.end());
    std::erase_if(kept, [&](int item) { return indexed().loadsOf(item).empty(); });
    return kept;
  }
};

class TopicClusters final : public NearestViewed {
 public:
  TopicClusters(IndexPtr index, Matrix means)
      : NearestViewed(std::move(index)), means_(std::move(means)) {
    Ints clusters(items());
    for (int item = 0; item < items(); ++item) clusters[item] = clusterOf(item);
    clusters_ = std::make_shared<Ints>(std::move(clusters));
  }

  void score(const History& history, std::span<float> scores) const override {
    const Ints& clusters = *clusters_;
    std::ranges::fill(scores, kNoScore);
    Floats cosines(clusters.size());
    for (const int viewed : withTopics(history.indices)) {
      index().topics.cosines(index().topics.place(indexed().loadsOf(viewed)), cosines);
      const int own = clusterOf(viewed);
      for (int item = 0; item < sizeOf(clusters); ++item) {
        const float score = cosines[item] - (clusters[item] == own ? 0.0F : 1.0F);
        scores[item] = clusters[item] >= 0 && score > scores[item] ? score : scores[item];
      }
    }
  }

 private:
  std::shared_ptr<ContentBased> copy() const override {
    return std::make_shared<TopicClusters>(*this);
  }

  int clusterOf(int item) const {
    int cluster = -1;
    if (indexed().loadsOf(item).empty()) return cluster;
    findNearest(indexed().mixturesOf({&item, 1}), means_, {&cluster, 1});
    return cluster;
  }

  Matrix means_;
  std::shared_ptr<const Ints> clusters_;
};

class CandidateClusters final : public NearestViewed {
 public:
  CandidateClusters(IndexPtr index, int clusters)
      : NearestViewed(std::move(index)), clusters_(clusters) {}

  void score(const History& history, std::span<float> scores) const override {
    scoreAmong(history, sequence(items()), scores);
  }

  void scoreAmong(const History& history, std::span<const int> candidates,
                  std::span<float> scores) const override {
    std::ranges::fill(scores, kNoScore);
    const Ints viewed = withTopics(history.indices);
    if (viewed.empty()) return;
    Ints all = withTopics(candidates);
    all.insert(all.end(), viewed.begin(), viewed.end());
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());

    Matrix mixtures = indexed().mixturesOf(all);
    Context own;
    Ints clusters(all.size());
    findNearest(mixtures, clusterRows(own, mixtures, clusters_).finish(), clusters);
    normalizeRows(mixtures);
    for (const int item : viewed) {
      const auto from = static_cast<int>(std::ranges::lower_bound(all, item) - all.begin());
      for (int to = 0; to < sizeOf(all); ++to) {
        const float apart = clusters[from] == clusters[to] ? 0 : 1;
        scores[all[to]] =
            std::max(scores[all[to]], dot(mixtures.row(from), mixtures.row(to)) - apart);
      }
    }
  }

  double scoringWork(double historyLength) const override {
    return (100.0 * clusters_ + historyLength) * items() * sizeOf(index().content->mixtures.prior);
  }

 private:
  std::shared_ptr<ContentBased> copy() const override {
    return std::make_shared<CandidateClusters>(*this);
  }

  int clusters_;
};

}  // namespace

Task<Matrix> clusterMixtures(Context& context, const Content& content, int clusters) {
  const Mixtures& mixtures = content.mixtures;
  Ints used = sequence(content.items());
  std::erase_if(used, [&](int item) { return mixtures.loads.row(item).empty(); });
  if (used.empty()) co_return Matrix(1, mixtures.loads.columns);
  const Matrix rows = selectRows(mixtures.dense(), used);
  co_return co_await clusterRows(context, rows, clusters);
}

RecommenderPtr makeTopicClusters(IndexPtr index, const Matrix& means) {
  requireIntact(means.rows > 0 && means.columns == index->content->mixtures.loads.columns,
                "a mean mixture for each cluster");
  return std::make_shared<TopicClusters>(std::move(index), means);
}

RecommenderPtr makeCandidateClusters(IndexPtr index, int clusters) {
  return std::make_shared<CandidateClusters>(std::move(index), clusters);
}

}  // namespace shelfwise
