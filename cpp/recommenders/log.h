#pragma once

#include <memory>

#include "core/function_ref.h"
#include "core/sparse_matrix.h"
#include "core/tensors.h"

namespace shelfwise {

/// What one user or visitor did. As a SparseRow it is a set: each item once, with the sum of its
/// weights. The training log's usual weight is 1.
struct History : SparseRow {
  /// Oldest first, with repeats. Empty where the order is unknown, or is not to be used.
  SparseRow events;
  /// Their row in the training log as it was read, or −1.
  int user = -1;

  History() = default;
  History(SparseRow set) : SparseRow(set) {}

  /// `events`, or else the set.
  SparseRow entries() const { return events.empty() ? SparseRow{indices, values} : events; }
};

/// A log, or a batch of queries, as it comes from TypeScript. User u has the entries from
/// offsets[u] up to offsets[u + 1], oldest first. An entry of weight 0 is left out.
struct Events {
  int columns = 0;
  Ints offsets;
  Ints items;
  Floats weights;
  /// From 0, for now, to 1, for the log's start. Empty without times.
  Floats ages;
  /// `History::user` for each row.
  Ints users;
  bool isOrdered = false;

  SHELFWISE_FIELDS(columns, offsets, items, weights, ages, users, isOrdered)
};

/// Each user's history. A log stays in wasm for the whole of a training.
class Log : public Model {
 public:
  Log() = default;
  /// Users × items, in no order.
  Log(SparseMatrix matrix);
  explicit Log(const Events& given);
  Tensors tensors() const override { return {}; }

  History row(int index) const;
  /// `events`, or `sets` where the order is unknown.
  const SparseMatrix& entries() const { return isOrdered_ ? events_ : sets; }

  /// Gives the new item of entry `at` of `entries()`, which is one of `user`'s, or −1 to drop it.
  /// Items must keep their order.
  using ItemMap = FunctionRef<int(int user, int at)>;
  /// The entries that are kept, over `columns` items, less the users who are left with none.
  Log filtered(int columns, ItemMap itemOf) const;
  /// A copy in which the weight of each of `entries()` is what `weightOf` gives.
  Log reweighted(FunctionRef<float(int at)> weightOf) const;

  SparseMatrix sets;
  /// One for each of `entries()`, or none.
  Floats ages;
  /// Whether the weights fall with age.
  bool isDecayed = false;

 private:
  /// Takes `entries` as its own, and merges them into `sets`.
  void adopt(SparseMatrix entries, bool isOrdered);

  bool isOrdered_ = false;
  /// Unlike those of other sparse matrices, its indices may repeat and need not rise.
  SparseMatrix events_;
  Ints users_;
};

using LogPtr = std::shared_ptr<Log>;

}  // namespace shelfwise
