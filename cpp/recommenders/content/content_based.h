#pragma once

#include <memory>
#include <utility>

#include "recommenders/content/index.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// A method that reads a content index. Its cosines are the index's `similarities`. It is cheap to
/// copy, so whatever it holds for each item is shared.
class ContentBased : public Recommender {
 public:
  explicit ContentBased(IndexPtr index) : indexed_(std::move(index)) {}

  /// The same method, with these documents numbered on from the catalogue's last item.
  RecommenderPtr withQueries(const Content& queries) const;
  const IndexedItems& indexed() const { return indexed_; }
  const ContentIndex& index() const { return indexed_.index(); }

  int items() const final { return indexed_.size(); }
  double scoringWork(double historyLength) const override;
  void cosines(int item, std::span<const int> others, std::span<float> result) const override;
  void overlaps(int item, std::span<const int> others, std::span<float> result) const final {
    ContentBased::cosines(item, others, result);
  }
  bool affinity(SparseRow set, std::span<float> result) const override;
  Tensors tensors() const final { return {}; }

 private:
  virtual std::shared_ptr<ContentBased> copy() const = 0;

  IndexedItems indexed_;
};

/// An item with nothing in common with a history has no score.
void markUnrelated(std::span<float> scores);

/// Scores an item by its mean cosine to the history, on terms and any vectors.
RecommenderPtr makeTfIdf(IndexPtr index);

}  // namespace shelfwise
