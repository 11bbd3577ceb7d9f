#pragma once

#include <span>
#include <vector>

#include "core/context.h"
#include "recommenders/linear/confidence.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// Scores by a sum over the history of item-to-item weights, as EASE and SLIM do. Row i of
/// `weights` is what item i adds to the others. An item that no weight reaches scores 0. Where
/// nothing scores less, it has no score instead, and so follows the others by popularity.
RecommenderPtr makeItemWeights(SparseMatrix weights);
RecommenderPtr loadItemWeights(const Tensors& tensors);

/// 0 where the row has no such entry.
float valueAt(SparseRow row, int column);

/// The rows of a sparse matrix, which threads fill in any order.
class RowCollector {
 public:
  RowCollector(int rows, int columns) : columns_(columns), indices_(rows), values_(rows) {}

  /// Keeps the `count` values of largest size, and no zero. `columns` rise; if they are left out,
  /// there is a value for every column.
  void keepLargest(int row, int count, std::span<const float> values,
                   std::span<const int> columns = {});
  SparseMatrix join();

 private:
  int columns_;
  std::vector<Ints> indices_;
  std::vector<Floats> values_;
};

/// Turns each target's weights into each source's, and keeps a source's `count` largest.
Task<SparseMatrix> bySource(Context& context, SparseMatrix byTarget, int count);

}  // namespace shelfwise
