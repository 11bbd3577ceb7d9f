#pragma once

#include "recommenders/content/index.h"

namespace shelfwise {

/// The terms of an item that a history has too.
struct SharedTerms {
  Ints terms;
  /// Each one's part in the mean cosine.
  Floats weights;
  /// The history item that gives the most of it.
  Ints sources;

  SHELFWISE_FIELDS(terms, weights, sources)
};

SharedTerms sharedTerms(const IndexedItems& items, SparseRow history, int item);

/// The weighted mean of the items' shares of the topics, or zeros.
Floats meanMixture(const IndexedItems& items, SparseRow history);

}  // namespace shelfwise
