#include "recommenders/content/content_based.h"

#include <algorithm>

#include "recommenders/content/similarity.h"

namespace shelfwise {
namespace {

/// A long list of dislikes is judged by this many of them, and by the terms that they stress.
constexpr int kMostAverse = 64;
constexpr CosineWeights kAffinity{.topics = 0.2F, .latent = 0.2F, .mostTerms = 64};

class TfIdf final : public ContentBased {
 public:
  using ContentBased::ContentBased;

  void score(const History& history, std::span<float> scores) const override {
    meanCosines(indexed(), history, {}, scores);
    markUnrelated(scores);
  }

  Floats contributions(const History& history, int item) const override {
    Floats terms = sharesOf(history);
    Floats cosines(items());
    for (int at = 0; at < history.size(); ++at) {
      meanCosines(indexed(), {history.indices.subspan(at, 1), history.values.subspan(at, 1)}, {},
                  cosines);
      terms[at] *= cosines[item];
    }
    return terms;
  }

 private:
  std::shared_ptr<ContentBased> copy() const override { return std::make_shared<TfIdf>(*this); }
};

}  // namespace

RecommenderPtr ContentBased::withQueries(const Content& queries) const {
  const auto result = copy();
  result->indexed_ = indexed_.with(queries);
  return result;
}

double ContentBased::scoringWork(double historyLength) const {
  const Content& content = *index().content;
  const double dense = sizeOf(content.vectors.values) + sizeOf(index().latent.points().values);
  return (2 + historyLength / 2) * (content.counts.entries() + dense + 8.0 * items()) +
         content.counts.columns;
}

void ContentBased::cosines(int item, std::span<const int> others, std::span<float> result) const {
  const int known = index().items();
  Ints among(others.begin(), others.end());
  std::erase_if(among, [&](int other) { return other >= known; });
  const bool isAll = sizeOf(among) >= known;
  if (isAll) among = sequence(known);
  const Floats values = similarities(index(), indexed_.place(item), among);
  for (int at = 0, next = 0; at < sizeOf(others); ++at) {
    result[at] = others[at] < known ? values[isAll ? others[at] : next++] : 0;
  }
}

bool ContentBased::affinity(SparseRow set, std::span<float> result) const {
  SparseVector sample;
  const int size = std::min(set.size(), kMostAverse);
  for (std::int64_t at = 0; at < size; ++at) {
    sample.indices.push_back(set.indices[at * set.size() / size]);
    sample.values.push_back(set.values[at * set.size() / size]);
  }
  CosineWeights weights = kAffinity;
  weights.topics *= index().topicTrust;
  meanCosines(indexed_, sample, weights, result);
  return true;
}

void markUnrelated(std::span<float> scores) {
  for (float& score : scores) score = score == 0 ? kNoScore : score;
}

RecommenderPtr makeTfIdf(IndexPtr index) { return std::make_shared<TfIdf>(std::move(index)); }

}  // namespace shelfwise
