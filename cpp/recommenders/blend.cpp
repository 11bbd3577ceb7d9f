#include "recommenders/blend.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

void addScores(std::span<float> total, float weight, std::span<const float> part) {
  for (int i = 0; i < sizeOf(total); ++i) {
    const float before = total[i] == kNoScore ? 0 : total[i];
    total[i] = part[i] == kNoScore ? total[i] : before + weight * part[i];
  }
}

class Blend final : public Recommender {
 public:
  Blend(std::vector<RecommenderPtr> parts, Floats weights)
      : parts_(std::move(parts)), weights_(std::move(weights)) {}

  int items() const override { return parts_.front()->items(); }

  void score(const History& history, std::span<float> scores) const override {
    sumParts(scores, [&](const Recommender& part, Floats& own) { part.score(history, own); });
  }

  void scoreAmong(const History& history, std::span<const int> candidates,
                  std::span<float> scores) const override {
    sumParts(scores, [&](const Recommender& part, Floats& own) {
      part.scoreAmong(history, candidates, own);
    });
  }

  /// The weight is that of all the parts after the first.
  void scoreByWeight(const History& history, std::span<const float> weights,
                     View scores) const override {
    for (int row = 0; row < scores.rows; ++row) std::ranges::fill(scores.row(row), kNoScore);
    Floats own(scores.columns);
    for (int i = 0; i < sizeOf(parts_); ++i) {
      parts_[i]->score(history, own);
      for (int row = 0; row < scores.rows; ++row)
        addScores(scores.row(row), i == 0 ? weights_[0] : weights[row], own);
    }
  }

  double scoringWork(double historyLength) const override {
    double work = 0;
    for (const RecommenderPtr& part : parts_) work += part->scoringWork(historyLength) + items();
    return work;
  }

  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    std::ranges::fill(result, 0.0F);
    Floats own(others.size());
    for (const RecommenderPtr& part : parts_) {
      part->cosines(item, others, own);
      addScaled(result, 1 / static_cast<float>(parts_.size()), own);
    }
    for (float& cosine : result) cosine = std::clamp(cosine, -1.0F, 1.0F);
  }

  Floats contributions(const History& history, int item) const override {
    Floats terms(history.size());
    for (int i = 0; i < sizeOf(parts_); ++i) {
      const Floats own = parts_[i]->contributions(history, item);
      if (own.empty()) return {};
      addScaled(terms, weights_[i], own);
    }
    return terms;
  }

  Tensors tensors() const override { return {}; }

 private:
  template <class Score>
  void sumParts(std::span<float> scores, Score scorePart) const {
    std::ranges::fill(scores, kNoScore);
    Floats own(scores.size());
    for (int i = 0; i < sizeOf(parts_); ++i) {
      scorePart(*parts_[i], own);
      addScores(scores, weights_[i], own);
    }
  }

  std::vector<RecommenderPtr> parts_;
  Floats weights_;
};

}  // namespace

RecommenderPtr makeBlend(std::vector<RecommenderPtr> parts, Floats weights) {
  require(!parts.empty() && parts.size() == weights.size(), "each part has a weight");
  for (const RecommenderPtr& part : parts) {
    require(part->items() == parts.front()->items(), "the parts have the same items");
  }
  return std::make_shared<Blend>(std::move(parts), std::move(weights));
}

}  // namespace shelfwise
