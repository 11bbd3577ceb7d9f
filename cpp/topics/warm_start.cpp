#include "topics/warm_start.h"

#include <algorithm>

#include "core/error.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr std::uint64_t kStream = 0x3A23;
constexpr int kRounds = 4;
constexpr float kAlpha = 0.05F;

/// A document's tokens by topic, after a few rounds of EM.
void estimateLoads(SparseRow counts, const SparseMatrix& termTopics, Floats& loads, Floats& next) {
  std::ranges::fill(loads, 0.0F);
  for (int round = 0; round < kRounds; ++round) {
    std::ranges::fill(next, kAlpha);
    for (int at = 0; at < counts.size(); ++at) {
      const SparseRow topics = termTopics.row(counts.indices[at]);
      const float total = round == 0 ? sum(topics.values) : dot(topics, loads);
      for (int i = 0; i < topics.size() && total > 0; ++i) {
        const int k = topics.indices[i];
        next[k] += counts.values[at] * topics.values[i] * (round == 0 ? 1 : loads[k]) / total;
      }
    }
    loads.swap(next);
  }
}

int drawTopic(SparseRow topics, const Floats& loads, Random& random) {
  float target = random.uniform() * dot(topics, loads);
  for (int i = 0; i < topics.size(); ++i) {
    target -= topics.values[i] * loads[topics.indices[i]];
    if (target <= 0) return topics.indices[i];
  }
  return static_cast<int>(std::ranges::max_element(loads) - loads.begin());
}

}  // namespace

SparseMatrix topicsOfClusters(SparseMatrix counts, const Ints& clusters) {
  require(sizeOf(clusters) == counts.rows, "each document has a cluster");
  for (int row = 0; row < counts.rows; ++row) {
    std::ranges::fill(counts.rowValues(row), static_cast<float>(clusters[row]));
  }
  return counts;
}

Task<SparseMatrix> topicsOfEarlier(Context& context, SparseMatrix counts, SparseMatrix termTopics) {
  require(termTopics.rows == counts.columns, "each term has its topics");
  const int topics = termTopics.columns;
  Floats totals(topics);
  for (int term = 0; term < termTopics.rows; ++term) addScaled(totals, 1, termTopics.row(term));
  for (int at = 0; at < termTopics.entries(); ++at) {
    termTopics.values[at] /= totals[termTopics.indices[at]];
  }
  const auto start = [&](int begin, int end, int /*thread*/) {
    Floats loads(topics);
    Floats next(topics);
    for (int document = begin; document < end; ++document) {
      Random random = context.random(kStream).fork(document);
      const int drawn = random.below(topics);
      const SparseRow row = counts.row(document);
      estimateLoads(row, termTopics, loads, next);
      for (int at = 0; at < row.size(); ++at) {
        const int topic =
            totals[drawn] == 0 ? drawn : drawTopic(termTopics.row(row.indices[at]), loads, random);
        counts.rowValues(document)[at] = static_cast<float>(topic);
      }
    }
  };
  const double entries = 1.0 * counts.entries() / std::max(counts.rows, 1);
  co_await context.forRanges(
      counts.rows, kRounds * (kScalarWork * entries * std::min(topics, 32) + topics), start);
  co_return counts;
}

}  // namespace shelfwise
