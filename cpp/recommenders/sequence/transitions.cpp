#include "recommenders/sequence/transitions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "recommenders/linear/item_weights.h"

namespace shelfwise {
namespace {

constexpr float kLengthDamping = 0.25F;

/// Where each item occurs: row a has the positions of its events, in rising order.
SparseMatrix positionsByItem(const SparseMatrix& events, const Floats& roots) {
  SparseMatrix oneEach(events.columns);
  oneEach.rows = events.entries();
  oneEach.offsets = sequence(events.entries() + 1);
  oneEach.indices = events.indices;
  oneEach.values = roots;
  return transposed(oneEach);
}

/// One row of sums, which is cheap to clear however many columns it has.
class RowSums {
 public:
  explicit RowSums(int columns) : sums_(columns), used_(columns + 1) {}

  void add(int column, float value) {
    used_[count_] = column;
    count_ += static_cast<int>(sums_[column] == 0 && value > 0);
    sums_[column] += value;
  }

  /// Keeps the largest of the sums, each times its column's factor, and clears them all.
  void drain(RowCollector& rows, int row, int count, const Floats& factors) {
    Floats values(count_);
    for (int at = 0; at < count_; ++at) {
      const int column = used_[at];
      values[at] = column == row ? kNoScore : sums_[column] * factors[column];
    }
    Ints columns = topK(values, count);
    for (int& column : columns) column = used_[column];
    std::ranges::sort(columns);
    values.clear();
    for (const int column : columns) values.push_back(sums_[column] * factors[column]);
    rows.keepLargest(row, count, values, columns);
    for (int at = 0; at < count_; ++at) sums_[used_[at]] = 0;
    count_ = 0;
  }

 private:
  Floats sums_;
  Ints used_;
  int count_ = 0;
};

}  // namespace

Task<Transitions> countTransitions(Context& context, const Log& log, TransitionOptions options) {
  const SparseMatrix& events = log.entries();
  const int items = events.columns;
  Floats roots = Confidence()(events.values);
  Floats uses(items);
  for (int at = 0; at < events.entries(); ++at) uses[events.indices[at]] += roots[at];
  Floats dampings(items);
  for (int item = 0; item < items; ++item) {
    uses[item] = std::max(uses[item], 1.0F);
    dampings[item] = std::pow(uses[item], -kTargetDamping);
  }

  std::array<float, kTransitionWindow + 1> byDistance = {};
  for (int d = 1; d <= kTransitionWindow; ++d)
    byDistance[d] = std::pow(static_cast<float>(d), -options.distanceDecay);
  // How many of the same user's events within the window come before each, and after it.
  std::vector<std::array<std::uint8_t, 2>> reach(events.entries());
  double pairs = 0;
  for (int user = 0; user < events.rows; ++user) {
    const int begin = events.offsets[user];
    const int end = events.offsets[user + 1];
    const float share = std::pow(static_cast<float>(end - begin), -kLengthDamping);
    for (int at = begin; at < end; ++at) {
      roots[at] = std::sqrt(share * roots[at]);
      reach[at] = {static_cast<std::uint8_t>(std::min(at - begin, kTransitionWindow)),
                   static_cast<std::uint8_t>(std::min(end - 1 - at, kTransitionWindow))};
      pairs += 2 * reach[at][0];
    }
  }
  const SparseMatrix positions = positionsByItem(events, roots);
  co_await context.spend(8 * kScalarWork * events.entries());

  RowCollector rows(items, items);
  std::vector<RowSums> scratch(context.threads(), RowSums(items));
  const auto countRows = [&](int begin, int end, int thread) {
    RowSums& sums = scratch[thread];
    for (int item = begin; item < end; ++item) {
      for (const int at : positions.row(item).indices) {
        const auto [before, after] = reach[at];
        const float backward = options.backwardWeight * roots[at];
        for (int d = 1; d <= after; ++d)
          sums.add(events.indices[at + d], roots[at] * roots[at + d] * byDistance[d]);
        for (int d = 1; d <= before; ++d)
          sums.add(events.indices[at - d], backward * roots[at - d] * byDistance[d]);
      }
      sums.drain(rows, item, options.neighbors, dampings);
    }
  };
  co_await context.forRanges(items, 3 * kScalarWork * (pairs / std::max(items, 1) + 200),
                             countRows);
  co_return Transitions{rows.join(), std::move(uses)};
}

}  // namespace shelfwise
