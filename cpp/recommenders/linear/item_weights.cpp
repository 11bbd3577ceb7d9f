#include "recommenders/linear/item_weights.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "core/error.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

class ItemWeights final : public Recommender {
 public:
  explicit ItemWeights(SparseMatrix weights) : weights_(std::move(weights)) {}

  int items() const override { return weights_.rows; }

  void score(const History& history, std::span<float> scores) const override {
    std::ranges::fill(scores, 0.0F);
    for (int at = 0; at < history.size(); ++at) {
      addScaled(scores, confidence_(history.values[at]), weights_.row(history.indices[at]));
    }
    if (std::ranges::any_of(scores, [](float score) { return score < 0; })) return;
    for (float& score : scores) score = score == 0 ? kNoScore : score;
  }

  double scoringWork(double historyLength) const override {
    return 4.0 * items() + 8 * historyLength * weights_.entries() / std::max(items(), 1);
  }

  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    rowCosines(weights_, item, others, result);
  }

  Floats contributions(const History& history, int item) const override {
    Floats terms(history.size());
    for (int at = 0; at < history.size(); ++at) {
      terms[at] =
          confidence_(history.values[at]) * valueAt(weights_.row(history.indices[at]), item);
    }
    return terms;
  }

  Tensors tensors() const override {
    Tensors tensors;
    tensors.put("weights", weights_);
    return tensors;
  }

 private:
  SparseMatrix weights_;
  Confidence confidence_;
};

}  // namespace

RecommenderPtr makeItemWeights(SparseMatrix weights) {
  return std::make_shared<ItemWeights>(std::move(weights));
}

RecommenderPtr loadItemWeights(const Tensors& tensors) {
  SparseMatrix weights = tensors.sparse("weights");
  requireIntact(weights.rows == weights.columns, "a square matrix of weights");
  return makeItemWeights(std::move(weights));
}

float valueAt(SparseRow row, int column) {
  const auto found = std::ranges::lower_bound(row.indices, column);
  return found != row.indices.end() && *found == column ? row.values[found - row.indices.begin()]
                                                        : 0;
}

void RowCollector::keepLargest(int row, int count, std::span<const float> values,
                               std::span<const int> columns) {
  if (!allFinite(values)) {
    throw Error("diverged", "The weights are not finite. Raise the regularization.");
  }
  Floats sizes(values.size());
  std::ranges::transform(values, sizes.begin(), [](float value) { return std::abs(value); });
  float least = 0;
  int tiesAllowed = 0;
  if (count < sizeOf(sizes)) {
    std::nth_element(sizes.begin(), sizes.begin() + count, sizes.end(), std::greater());
    least = sizes[count];
    if (least > 0)
      tiesAllowed = static_cast<int>(std::count(sizes.begin(), sizes.begin() + count, least));
  }
  indices_[row].reserve(std::min(count, sizeOf(values)));
  values_[row].reserve(indices_[row].capacity());
  for (int at = 0; at < sizeOf(values); ++at) {
    const float size = std::abs(values[at]);
    if (size < least || (size == least && tiesAllowed-- <= 0)) continue;
    indices_[row].push_back(columns.empty() ? at : columns[at]);
    values_[row].push_back(values[at]);
  }
}

SparseMatrix RowCollector::join() {
  std::size_t entries = 0;
  for (const Ints& row : indices_) entries += row.size();
  SparseMatrix joined(columns_);
  joined.indices.reserve(entries);
  joined.values.reserve(entries);
  for (int row = 0; row < sizeOf(indices_); ++row) {
    joined.appendRow({std::exchange(indices_[row], {}), std::exchange(values_[row], {})});
  }
  return joined;
}

Task<SparseMatrix> bySource(Context& context, SparseMatrix byTarget, int count) {
  co_await context.spend(4 * kScalarWork * byTarget.entries());
  const SparseMatrix all = transposed(std::exchange(byTarget, {}));
  co_await context.spend(4 * kScalarWork * all.entries());
  RowCollector kept(all.rows, all.columns);
  const auto keepRows = [&](int begin, int end, int /*thread*/) {
    for (int row = begin; row < end; ++row)
      kept.keepLargest(row, count, all.row(row).values, all.row(row).indices);
  };
  const double work = 6 * kScalarWork * all.entries() / std::max(all.rows, 1);
  co_await context.forRanges(all.rows, work, keepRows);
  co_return kept.join();
}

}  // namespace shelfwise
