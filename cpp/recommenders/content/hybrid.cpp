#include "recommenders/content/hybrid.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/context.h"
#include "core/error.h"
#include "kernels/vector.h"
#include "recommenders/content/similarity.h"

namespace shelfwise {
namespace {

/// How many of the best scores set a side's unit, and how many guesses join the history.
constexpr int kLeaders = 30;
/// The guesses weigh this much, beside 1 for the history.
constexpr float kGuessWeight = 0.6F;
/// An item with too few readers for the weights is given this share of its content's score instead.
constexpr float kRareShare = 0.25F;
/// Cosines of topics are several times those of terms.
constexpr CosineWeights kContentScore{.topics = 0.05F};
/// With this many users, the log and the content have an equal say in an item's neighbours.
constexpr float kEqualUsers = 4;
/// Keeps the items that the log does not know behind a well-known item's own neighbours.
constexpr float kUnknownShare = 0.1F;

Floats valuesAt(std::span<const float> scores, const Ints& items) {
  Floats values;
  for (const int item : items) values.push_back(scores[item]);
  return values;
}

/// Scales scores so that the mean of `best` becomes 1.
void toUnits(Floats& scores, const Floats& best) {
  const float total = sum(best);
  if (total > 1e-12F) scale(scores, static_cast<float>(best.size()) / total);
}

class Hybrid final : public ContentBased {
 public:
  Hybrid(IndexPtr index, RecommenderPtr collaborative, Ints users, float contentWeight, bool byLog)
      : ContentBased(std::move(index)),
        collaborative_(std::move(collaborative)),
        users_(std::make_shared<Ints>(std::move(users))),
        contentWeight_(contentWeight),
        isByLog_(byLog) {}

  void score(const History& history, std::span<float> scores) const override {
    scoreByWeight(history, {&contentWeight_, 1}, {scores.data(), 1, items(), items()});
  }

  void scoreByWeight(const History& history, std::span<const float> weights,
                     View scores) const override {
    Floats byLog(items(), kNoScore);
    const int known = collaborative_->items();
    const std::size_t size =
        std::ranges::lower_bound(history.indices, known) - history.indices.begin();
    if (size > 0) {
      collaborative_->score(SparseRow{history.indices.first(size), history.values.first(size)},
                            std::span(byLog).first(known));
    }
    const Ints guesses = bestRead(byLog, history, kLeaders);
    if (guesses.empty()) {
      for (int row = 0; row < scores.rows; ++row) scoreContent(history, scores.row(row));
      return;
    }
    toUnits(byLog, valuesAt(byLog, guesses));

    Floats byContent(items());
    scoreContent(withGuesses(history, guesses, byLog).row(0), byContent);
    const Ints nearest = bestRead(byContent, history, kLeaders);
    toUnits(byContent, valuesAt(byContent, nearest));
    for (int row = 0; row < scores.rows; ++row)
      mix(byLog, byContent, nearest, weights[row], scores.row(row));
  }

  double scoringWork(double historyLength) const override {
    return collaborative_->scoringWork(historyLength) + 4.0 * index().content->counts.entries() +
           10 * kScalarWork * items();
  }

  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    Ints read;
    if (isRead(item)) {
      std::ranges::copy_if(others, std::back_inserter(read),
                           [&](int other) { return isRead(other); });
    }
    Floats byLog(read.size());
    if (!read.empty()) collaborative_->cosines(item, read, byLog);
    std::ranges::fill(result, 0.0F);
    if (!isByLog_) ContentBased::cosines(item, others, result);
    if (read.empty() || !hasLogCosines(item)) return;

    const auto users = static_cast<float>((*users_)[item]);
    const float share = isByLog_ ? 1 : users * users / (users * users + kEqualUsers * kEqualUsers);
    for (int at = 0, next = 0; at < sizeOf(others); ++at) {
      const float content = result[at];
      const float log = isRead(others[at]) ? byLog[next++] : 0;
      result[at] =
          share * (log != 0 ? log : kUnknownShare * content * content) + (1 - share) * content;
    }
  }

  bool affinity(SparseRow /*set*/, std::span<float> /*result*/) const override { return false; }

 private:
  std::shared_ptr<ContentBased> copy() const override { return std::make_shared<Hybrid>(*this); }

  bool isRead(int item) const { return item < sizeOf(*users_) && (*users_)[item] > 0; }

  /// Both sides are in their units. `nearest` are the read items with the best content scores.
  void mix(const Floats& byLog, const Floats& byContent, const Ints& nearest, float contentWeight,
           std::span<float> scores) const {
    for (int item = 0; item < items(); ++item) {
      scores[item] = kNoScore;
      if (!isRead(item) || (byLog[item] == kNoScore && byContent[item] == kNoScore)) continue;
      const float content = byContent[item] == kNoScore ? 0 : byContent[item];
      const float log = byLog[item] == kNoScore ? kRareShare * content : byLog[item];
      scores[item] = (1 - contentWeight) * log + contentWeight * content;
    }

    // A regression through the origin: the nearest items' content scores have a mean of 1.
    const float total = sum(valuesAt(scores, nearest));
    const float slope =
        std::max(total / static_cast<float>(std::max(sizeOf(nearest), 1)), kRareShare);
    const float best = nearest.empty() ? 0 : byContent[nearest.front()];
    for (int item = 0; item < items(); ++item) {
      const float content = byContent[item];
      if (isRead(item) || content == kNoScore) continue;
      scores[item] = slope * std::min(content, best) + std::max(content - best, 0.0F);
    }
  }

  /// Not so for an item with too few users for weights, or where the log gave only popularity.
  bool hasLogCosines(int item) const {
    float own = 0;
    collaborative_->cosines(item, {&item, 1}, {&own, 1});
    return own != 0;
  }

  void scoreContent(SparseRow history, std::span<float> scores) const {
    meanCosines(indexed(), history, kContentScore, scores);
    markUnrelated(scores);
  }

  /// The best of the read items that are not in the history.
  Ints bestRead(Floats scores, SparseRow history, int count) const {
    for (int item = 0; item < items(); ++item)
      scores[item] = isRead(item) ? scores[item] : kNoScore;
    for (const int item : history.indices) scores[item] = kNoScore;
    return topK(scores, count);
  }

  SparseMatrix withGuesses(SparseRow history, const Ints& guesses, const Floats& byLog) const {
    std::map<int, float> weights;
    const float total = sum(history.values);
    for (int at = 0; at < history.size(); ++at)
      weights[history.indices[at]] = history.values[at] / total;
    for (const int item : guesses) {
      if (byLog[item] > 0)
        weights[item] = kGuessWeight * byLog[item] / static_cast<float>(guesses.size());
    }
    SparseMatrix extended(items());
    for (const auto& [item, weight] : weights) extended.append(item, weight);
    extended.endRow();
    return extended;
  }

  RecommenderPtr collaborative_;
  std::shared_ptr<const Ints> users_;
  float contentWeight_;
  bool isByLog_;
};

}  // namespace

RecommenderPtr makeHybrid(IndexPtr index, RecommenderPtr collaborative, Ints users,
                          float contentWeight, bool byLog) {
  requireIntact(collaborative->items() <= index->items() && sizeOf(users) == collaborative->items(),
                "read items that are in the catalogue");
  return std::make_shared<Hybrid>(std::move(index), std::move(collaborative), std::move(users),
                                  contentWeight, byLog);
}

}  // namespace shelfwise
