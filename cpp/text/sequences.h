#pragma once

#include <algorithm>
#include <span>

#include "core/context.h"
#include "core/fields.h"
#include "core/matrix.h"

namespace shelfwise {

/// Each document's terms, in the order of its text.
struct Sequences {
  /// The number of distinct terms that the indices are drawn from.
  int size = 0;
  Ints offsets = {0};
  Ints terms;
  SHELFWISE_FIELDS(size, offsets, terms)

  int documents() const { return sizeOf(offsets) - 1; }
  int length(int index) const { return offsets[index + 1] - offsets[index]; }
  std::span<const int> document(int index) const {
    return {terms.data() + offsets[index], terms.data() + offsets[index + 1]};
  }

  /// The work for an average document, at `steps` scalar steps for each term.
  double workPerDocument(double steps) const {
    return kScalarWork * (8 + steps * sizeOf(terms) / (documents() + 1));
  }
};

// The scanner's output is `Sequences` of entries. An entry is a written form's index and two flags:
// whether it starts a sentence or a line, and whether it follows the word before with no
// punctuation.
constexpr int entryOf(int form, bool leads, bool isAttached) {
  return form << 2 | static_cast<int>(leads) << 1 | static_cast<int>(isAttached);
}
constexpr int formOf(int entry) { return entry >> 2; }
constexpr bool startsSentence(int entry) { return (entry & 2) != 0; }

/// Closes the gaps where document d fills only `lengths[d]` of its places in `values`, and returns
/// the new offsets.
template <class Values>
Ints compact(Values& values, const Ints& offsets, const Ints& lengths) {
  Ints starts(offsets.size());
  for (int document = 0; document < sizeOf(lengths); ++document) {
    const auto from = values.begin() + offsets[document];
    if (starts[document] < offsets[document]) {
      std::copy(from, from + lengths[document], values.begin() + starts[document]);
    }
    starts[document + 1] = starts[document] + lengths[document];
  }
  values.resize(starts.back());
  return starts;
}

}  // namespace shelfwise
