#pragma once

#include <vector>

#include "text/sequences.h"

namespace shelfwise {

inline Ints randomTerms(Random& random, int length, int size) {
  Ints terms(length);
  for (int& term : terms) term = random.below(size);
  return terms;
}

inline Sequences sequencesOf(const std::vector<Ints>& documents, int size) {
  Sequences sequences;
  sequences.size = size;
  for (const Ints& document : documents) {
    sequences.terms.insert(sequences.terms.end(), document.begin(), document.end());
    sequences.offsets.push_back(sizeOf(sequences.terms));
  }
  return sequences;
}

/// The documents as a scan, each one a single sentence.
inline Sequences scanOf(const std::vector<Ints>& documents, int size) {
  Sequences scan = sequencesOf(documents, size);
  for (int& entry : scan.terms) entry = entryOf(entry, false, true);
  return scan;
}

}  // namespace shelfwise
