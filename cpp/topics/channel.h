#pragma once

#include <span>
#include <vector>

#include "core/matrix.h"
#include "core/sparse_matrix.h"

namespace shelfwise {

/// One kind of term, such as words or tags, in each document. A term may repeat, in any order.
struct Channel {
  /// The number of distinct terms that the indices are drawn from.
  int size = 0;
  Ints offsets = {0};
  Ints terms;

  int documents() const { return sizeOf(offsets) - 1; }
  std::span<const int> document(int index) const {
    return {terms.data() + offsets[index], terms.data() + offsets[index + 1]};
  }

  SHELFWISE_FIELDS(offsets, terms)
};

/// At least one channel, all of the same documents. LDA has one, and MM-LDA words and tags.
using Channels = std::vector<Channel>;

/// Documents as whole counts of terms.
struct Bags {
  SparseMatrix counts;
  /// The first column of the second channel, or −1 where there is one channel.
  int split = -1;

  SHELFWISE_FIELDS(counts, split)
};

Channels channelsOf(const Bags& bags);

}  // namespace shelfwise
