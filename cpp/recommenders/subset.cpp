#include "recommenders/subset.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/context.h"
#include "core/error.h"

namespace shelfwise {
namespace {

constexpr int kOutside = -1;

class Subset final : public Recommender {
 public:
  Subset(RecommenderPtr inner, Ints members, int items)
      : inner_(std::move(inner)), members_(std::move(members)), innerIndex_(items, kOutside) {
    for (int i = 0; i < sizeOf(members_); ++i) innerIndex_[members_[i]] = i;
  }

  int items() const override { return sizeOf(innerIndex_); }

  void score(const History& history, std::span<float> scores) const override {
    scoreNarrowed(narrow({&history, 1}), {scores.data(), 1, items(), items()});
  }

  void scoreBatch(const Log& histories, int first, View scores) const override {
    std::vector<History> batch(scores.rows);
    for (int i = 0; i < scores.rows; ++i) batch[i] = histories.row(first + i);
    scoreNarrowed(narrow(batch), scores);
  }

  void scoreAmong(const History& history, std::span<const int> candidates,
                  std::span<float> scores) const override {
    std::ranges::fill(scores, kNoScore);
    const Log narrowed = narrow({&history, 1});
    if (narrowed.row(0).empty()) return;
    const Ints innerCandidates = membersAmong(candidates);
    Floats innerScores(inner_->items());
    inner_->scoreAmong(narrowed.row(0), innerCandidates, innerScores);
    for (const int j : innerCandidates) scores[members_[j]] = innerScores[j];
  }

  double scoringWork(double historyLength) const override {
    return inner_->scoringWork(historyLength) + kScalarWork * items();
  }

  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    std::ranges::fill(result, 0.0F);
    if (!isMember(item)) return;
    const Ints innerOthers = membersAmong(others);
    Floats values(innerOthers.size());
    inner_->cosines(innerIndex_[item], innerOthers, values);
    spread(values, others, result);
  }

  Floats contributions(const History& history, int item) const override {
    const Log narrowed = narrow({&history, 1});
    Floats result(history.indices.size());
    if (!isMember(item) || narrowed.row(0).empty()) return result;
    const Floats values = inner_->contributions(narrowed.row(0), innerIndex_[item]);
    if (values.empty()) return {};
    spread(values, history.indices, result);
    return result;
  }

  Tensors tensors() const override {
    Tensors tensors;
    tensors.put("members", members_);
    return tensors;
  }

 private:
  bool isMember(int item) const { return innerIndex_[item] != kOutside; }

  /// The inner model's indices of those that are members.
  Ints membersAmong(std::span<const int> list) const {
    Ints members;
    for (const int item : list) {
      if (isMember(item)) members.push_back(innerIndex_[item]);
    }
    return members;
  }

  /// The histories' members, in the inner model's indices.
  Log narrow(std::span<const History> histories) const {
    Events events;
    events.columns = inner_->items();
    events.offsets = {0};
    for (const History& history : histories) {
      events.isOrdered = events.isOrdered || !history.events.empty();
      const SparseRow row = history.entries();
      for (int at = 0; at < row.size(); ++at) {
        events.items.push_back(innerIndex_[row.indices[at]]);
        events.weights.push_back(isMember(row.indices[at]) ? row.values[at] : 0);
      }
      events.offsets.push_back(sizeOf(events.items));
      events.users.push_back(history.user);
    }
    return Log(events);
  }

  void scoreNarrowed(const Log& narrowed, View scores) const {
    Matrix innerScores(scores.rows, inner_->items());
    inner_->scoreBatch(narrowed, 0, innerScores);
    for (int i = 0; i < scores.rows; ++i) {
      std::ranges::fill(scores.row(i), kNoScore);
      if (narrowed.row(i).empty()) continue;
      for (int j = 0; j < innerScores.columns; ++j) scores(i, members_[j]) = innerScores(i, j);
    }
  }

  /// Puts one value for each member among `list` at that member's place in `result`.
  void spread(const Floats& values, std::span<const int> list, std::span<float> result) const {
    for (int i = 0, next = 0; i < sizeOf(list); ++i) {
      if (isMember(list[i])) result[i] = values[next++];
    }
  }

  RecommenderPtr inner_;
  Ints members_;
  Ints innerIndex_;
};

}  // namespace

RecommenderPtr makeSubset(RecommenderPtr inner, Ints members, int items) {
  require(inner->items() == sizeOf(members), "each item of a subset has a place");
  return std::make_shared<Subset>(std::move(inner), std::move(members), items);
}

RecommenderPtr loadSubset(RecommenderPtr inner, const Tensors& tensors, int items) {
  Ints members = tensors.ints("members", 0, items - 1, inner->items());
  requireIntact(std::ranges::adjacent_find(members, std::greater_equal()) == members.end(),
                "members in rising order");
  return makeSubset(std::move(inner), std::move(members), items);
}

}  // namespace shelfwise
