#include "text/reading.h"

namespace shelfwise {

Task<Reading> readDocuments(Context& context, Sequences scan, const Ints& termOfForm, int known,
                            const Shingling& shingling, const Ints& passages,
                            const std::optional<CopyRule>& copies) {
  ReadTerms read = co_await readTerms(context, scan, termOfForm, known, shingling, passages);
  scan = {};
  Reading reading{std::move(read.terms), {}, read.trimmed, {}};
  Sequences& all = reading.terms;
  if (copies) reading.copyOf = co_await findCopies(context, all, *copies);

  Ints lengths(all.documents());
  reading.unknown.resize(all.documents());
  const auto dropUnknown = [&](int begin, int end, int) {
    for (int document = begin; document < end; ++document) {
      int* own = all.terms.data() + all.offsets[document];
      int length = 0;
      for (const int term : all.document(document)) {
        own[length] = term;
        length += static_cast<int>(term < known);
      }
      lengths[document] = length;
      reading.unknown[document] = all.length(document) - length;
    }
  };
  co_await context.forRanges(all.documents(), all.workPerDocument(1), dropUnknown);
  all.offsets = compact(all.terms, all.offsets, lengths);
  all.size = known;
  co_return reading;
}

}  // namespace shelfwise
