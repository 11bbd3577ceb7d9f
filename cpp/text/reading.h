#pragma once

#include <optional>

#include "text/copies.h"
#include "text/passages.h"

namespace shelfwise {

struct Reading {
  /// Only the terms below `known`.
  Sequences terms;
  /// How many other terms each document has.
  Ints unknown;
  /// The documents that lost a passage.
  int trimmed = 0;
  /// The first of each document's copies. Empty if there was no rule for them.
  Ints copyOf;
  SHELFWISE_FIELDS(terms, unknown, trimmed, copyOf)
};

/// `readTerms`, then `findCopies`. Rare words tell documents apart, so they are dropped only after.
Task<Reading> readDocuments(Context& context, Sequences scan, const Ints& termOfForm, int known,
                            const Shingling& shingling, const Ints& passages,
                            const std::optional<CopyRule>& copies);

}  // namespace shelfwise
