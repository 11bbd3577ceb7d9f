#pragma once

#include "core/context.h"
#include "core/sparse_matrix.h"

// A large catalogue's regressions are solved in overlapping blocks of similar items, so that no
// matrix of items × items is made (after Steck, Markov random fields for collaborative filtering).

namespace shelfwise {

struct Block {
  /// In rising order.
  Ints members;
  /// The places in `members` of the items whose weights it gives.
  Ints owned;
};

/// Calls `solve` with each block and its members' XᵀX, on all threads. Each item is owned once, by
/// a block that has the `nearest` items that are most like it. `workOf` is that of `solve`.
Task<> solveInBlocks(Context& context, const SparseMatrix& x, const SparseMatrix& byItem,
                     int nearest, FunctionRef<double(const Block&)> workOf,
                     FunctionRef<void(const Block&, View gram)> solve);

}  // namespace shelfwise
