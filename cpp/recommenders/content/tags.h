#pragma once

#include <vector>

#include "recommenders/content/index.h"

namespace shelfwise {

/// A tag, as a column, whose words are all in a document. `words` are those that the index has.
struct NamedTag {
  int tag = 0;
  Ints words;

  SHELFWISE_FIELDS(tag, words)
};

/// The best tags that `item` lacks, counted from the first tag. A weight is s / (1 + s), where
///
///     s = the vote of the 30 nearest tagged items, by their squared similarity
///       + Σ over the item's terms of its weight · P(tag | term)²
///       + 0.6 · P(tag | its words), if it is `named`
///
/// `ignored`, unless it is −1, is an earlier version of the item, which has no say.
Ranked suggestTags(const IndexedItems& items, int item, int ignored,
                   const std::vector<NamedTag>& named, int count);

}  // namespace shelfwise
