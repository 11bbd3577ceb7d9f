#pragma once

#include "core/sparse_matrix.h"
#include "text/sequences.h"

namespace shelfwise {

struct CopyRule {
  /// The least share of the longer document that lies in shingles which the other has too.
  float threshold = 0.8F;
  /// The terms in a shingle. 1 compares bags, whatever their order.
  int width = 3;
  /// Documents that differ must also have this many terms in common.
  int leastShared = 0;
  /// Empty, or a number for each document. Only documents with the same number can be copies.
  Ints kinds;
  SHELFWISE_FIELDS(threshold, width, leastShared, kinds)
};

/// The first document of each one's group of copies. A copy of a copy is in the same group, and an
/// empty document is alone.
///
/// Candidates come from banded MinHash (Broder, 1997), and are then compared term by term. So no
/// pair is joined in error, and only a pair close to the threshold is likely to be missed.
Task<Ints> findCopies(Context& context, const Sequences& documents, const CopyRule& rule);

/// Each row's terms, as often as it counts them.
Sequences spelledOut(const SparseMatrix& counts);

}  // namespace shelfwise
