#include "recommenders/sequence/ordered.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// New items that `sets` ranks lower than this get no score.
constexpr int kMatchedRanks = 1000;

class Ordered final : public Recommender {
 public:
  Ordered(RecommenderPtr next, RecommenderPtr sets)
      : next_(std::move(next)), sets_(std::move(sets)) {}

  int items() const override { return sets_->items(); }

  void score(const History& history, std::span<float> scores) const override {
    if (!isFollowed(history)) return sets_->score(history, scores);
    const int known = next_->items();
    std::ranges::fill(scores, kNoScore);
    next_->score(knownPart(history).row(0), scores.first(known));
    if (maximum(scores) == kNoScore) return sets_->score(history, scores);
    if (known == items()) return;

    Floats bySets(items());
    sets_->score(history, bySets);
    Floats unread(scores.begin(), scores.end());
    for (const int item : history.indices) bySets[item] = unread[item] = kNoScore;
    const Ints leaders = topK(unread, kMatchedRanks);
    const Ints ranked = topK(bySets, sizeOf(leaders));
    for (int rank = 0; rank < sizeOf(ranked); ++rank) {
      if (ranked[rank] >= known) scores[ranked[rank]] = unread[leaders[rank]];
    }
  }

  double scoringWork(double historyLength) const override {
    return next_->scoringWork(historyLength) +
           (next_->items() < items() ? sets_->scoringWork(historyLength) : 0);
  }

  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    sets_->cosines(item, others, result);
  }

  void overlaps(int item, std::span<const int> others, std::span<float> result) const override {
    sets_->overlaps(item, others, result);
  }

  Floats contributions(const History& history, int item) const override {
    if (!isFollowed(history) || item >= next_->items()) return sets_->contributions(history, item);
    Floats terms = next_->contributions(knownPart(history).row(0), item);
    terms.resize(history.size());  // The new items come last.
    return terms;
  }

  Tensors tensors() const override { return {}; }

 private:
  bool isFollowed(const History& history) const {
    return !history.events.empty() && history.events.indices.back() < next_->items();
  }

  Log knownPart(const History& history) const {
    const auto [items, weights] = history.events;
    Events events{next_->items(),
                  {0, sizeOf(items)},
                  {items.begin(), items.end()},
                  {weights.begin(), weights.end()},
                  {},
                  {-1},
                  true};
    for (int at = 0; at < sizeOf(items); ++at) {
      if (items[at] >= next_->items()) events.weights[at] = 0;
    }
    return Log(events);
  }

  RecommenderPtr next_;
  RecommenderPtr sets_;
};

}  // namespace

RecommenderPtr makeOrdered(RecommenderPtr next, RecommenderPtr sets) {
  require(next->items() <= sets->items(), "the catalogue has only grown");
  return std::make_shared<Ordered>(std::move(next), std::move(sets));
}

}  // namespace shelfwise
