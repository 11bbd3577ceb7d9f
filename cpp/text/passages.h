#pragma once

#include "text/sequences.h"

// A passage is known by the hashes of its shingles: each run of `width` words in it, stop words
// included, and each whole sentence that is shorter than that. A model file holds these hashes, so
// the way to compute them is part of its format.

namespace shelfwise {

/// How the entries of a scan make shingles.
struct Shingling {
  /// The hash of each form's spelling. A document that starts with a hash of 0 is not running text.
  Ints hashOfForm;
  int width = 8;
  SHELFWISE_FIELDS(hashOfForm, width)
};

/// The shingles of the footers, signatures and templates that many documents share, in rising
/// order. Only documents with text of their own bear witness: the rest may be copies of each other.
Task<Ints> findPassages(Context& context, const Sequences& scan, const Shingling& shingling);

struct ReadTerms {
  Sequences terms;
  /// The documents that lost a passage.
  int trimmed = 0;
};

/// Gives each entry its form's term, and drops those of −1 and those in `passages`. A document
/// keeps its passages if it would otherwise have hardly any terms, and none below `known`.
Task<ReadTerms> readTerms(Context& context, const Sequences& scan, const Ints& termOfForm,
                          int known, const Shingling& shingling, const Ints& passages);

}  // namespace shelfwise
