#pragma once

#include <vector>

#include "core/tensors.h"
#include "text/decoded_text.h"
#include "text/forms.h"
#include "text/sequences.h"

namespace shelfwise {

struct ScanOptions {
  /// Reads unspaced scripts as overlapping pairs of characters.
  bool pairs = false;
  bool names = false;
  /// Keeps every run that has a digit.
  bool numbers = false;
  bool spans = false;
  SHELFWISE_FIELDS(pairs, names, numbers, spans)
};

struct Scan {
  Sequences entries;
  /// Each entry's start and end in its document, in code units, if they were asked for.
  Ints spans;
  /// Form f is spelt by the code units from `starts[f]` up to `starts[f + 1]`.
  Ints starts;
  Ints units;
  Ints kinds;
  /// 0 for a token, and never for anything else.
  Ints hashes;
  Ints uses;
  SHELFWISE_FIELDS(entries, spans, starts, units, kinds, hashes, uses)
};

/// Splits documents into words, batch by batch. Each thread numbers the forms that it meets, and
/// one pass then renumbers them in the order of the text, so the threads leave no trace.
class Scanner : public Model {
 public:
  explicit Scanner(ScanOptions options) : options_(options) {}

  /// `text` holds bytes for `DecodedText`, and document d ends before byte `ends[d]`. Returns the
  /// number of entries and of forms so far.
  Ints add(const Ints& text, const Ints& ends, int threads);

  /// Leaves the scanner spent.
  Scan finish();

  Tensors tensors() const override { return {}; }

 private:
  struct Worker {
    Forms forms;
    /// The shared number of each of its forms, or −1.
    Ints shared;
    DecodedText text;
    /// Those of the current batch.
    Ints entries;
    int used = 0;
  };

  int sharedForm(const Forms& own, int form);

  ScanOptions options_;
  std::vector<Worker> workers_;
  Forms forms_;
  Scan scan_;
};

}  // namespace shelfwise
