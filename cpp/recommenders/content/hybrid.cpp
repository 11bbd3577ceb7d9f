#include "recommenders/content/hybrid.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/context.h"
#include "core/error.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// How many of the best scores set a side's unit, and how many guesses join the history.
constexpr int kLeaders = 30;
/// The guesses weigh this much, beside 1 for the history.
constexpr float kGuessWeight = 0.6F;
/// An item with too few readers for the weights is given this share of its content's score instead.
constexpr float kRareShare = 0.25F;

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

class Hybrid final : public Recommender {
 public:
  Hybrid(RecommenderPtr collaborative, RecommenderPtr content, const Ints& read,
         float contentWeight)
      : collaborative_(std::move(collaborative)),
        content_(std::move(content)),
        isRead_(content_->items()),
        contentWeight_(contentWeight) {
    for (const int item : read) isRead_[item] = true;
  }

  int items() const override { return content_->items(); }

  void score(const History& history, std::span<float> scores) const override {
    Floats byLog(items(), kNoScore);
    const int known = collaborative_->items();
    const std::size_t size =
        std::ranges::lower_bound(history.indices, known) - history.indices.begin();
    if (size > 0) {
      collaborative_->score(SparseRow{history.indices.first(size), history.values.first(size)},
                            std::span(byLog).first(known));
    }
    const Ints guesses = bestRead(byLog, history, kLeaders);
    if (guesses.empty()) return content_->score(history, scores);
    toUnits(byLog, valuesAt(byLog, guesses));

    Floats byContent(items());
    content_->score(withGuesses(history, guesses, byLog).row(0), byContent);
    const Ints likest = bestRead(byContent, history, kLeaders);
    toUnits(byContent, valuesAt(byContent, likest));
    for (int item = 0; item < items(); ++item) {
      scores[item] = kNoScore;
      if (!isRead_[item] || (byLog[item] == kNoScore && byContent[item] == kNoScore)) continue;
      const float content = byContent[item] == kNoScore ? 0 : byContent[item];
      const float log = byLog[item] == kNoScore ? kRareShare * content : byLog[item];
      scores[item] = (1 - contentWeight_) * log + contentWeight_ * content;
    }

    // A regression through the origin: the likest items' content scores have a mean of 1.
    const float total = sum(valuesAt(scores, likest));
    const float slope =
        std::max(total / static_cast<float>(std::max(sizeOf(likest), 1)), kRareShare);
    const float best = likest.empty() ? 0 : byContent[likest.front()];
    for (int item = 0; item < items(); ++item) {
      const float content = byContent[item];
      if (isRead_[item] || content == kNoScore) continue;
      scores[item] = slope * std::min(content, best) + std::max(content - best, 0.0F);
    }
  }

  double scoringWork(double historyLength) const override {
    return collaborative_->scoringWork(historyLength) +
           content_->scoringWork(historyLength + kLeaders) + 10 * kScalarWork * items();
  }

  /// Two read items are compared by both sides, and any others by content.
  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    content_->cosines(item, others, result);
    if (!isRead_[item]) return;
    Ints read;
    std::ranges::copy_if(others, std::back_inserter(read),
                         [&](int other) { return isRead_[other]; });
    Floats byLog(read.size());
    collaborative_->cosines(item, read, byLog);
    for (int at = 0, next = 0; at < sizeOf(others); ++at) {
      const float cosine = isRead_[others[at]] ? byLog[next++] : 0;
      if (cosine != 0) result[at] = (result[at] + cosine) / 2;
    }
  }

  Tensors tensors() const override { return {}; }

 private:
  /// The best of the read items that are not in the history.
  Ints bestRead(Floats scores, SparseRow history, int count) const {
    for (int item = 0; item < items(); ++item)
      scores[item] = isRead_[item] ? scores[item] : kNoScore;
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
  RecommenderPtr content_;
  std::vector<bool> isRead_;
  float contentWeight_;
};

}  // namespace

RecommenderPtr makeHybrid(RecommenderPtr collaborative, RecommenderPtr content, const Ints& read,
                          float contentWeight) {
  const int known = collaborative->items();
  requireIntact(known <= content->items() &&
                    std::ranges::all_of(read, [=](int item) { return item >= 0 && item < known; }),
                "read items that are in the catalogue");
  return std::make_shared<Hybrid>(std::move(collaborative), std::move(content), read,
                                  contentWeight);
}

}  // namespace shelfwise
