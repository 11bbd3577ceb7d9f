#pragma once

#include "core/fields.h"
#include "core/tensors.h"
#include "factorization/rows.h"

namespace shelfwise {

/// Documents as they come. `counts` and `vectors` each have a row for every one, and no columns
/// where they are not used.
struct Documents {
  SparseMatrix counts;
  /// The first column of the tags, where they weigh as much as the words, and else −1.
  int split = -1;
  /// How many of each document's words have no column.
  Ints unknown;
  Matrix vectors;

  SHELFWISE_FIELDS(counts, split, unknown, vectors)
};

/// The columns that have an entry.
Ints usedColumns(const SparseMatrix& matrix);

/// Two numbers for each row, which together tell its content from any other row's.
Ints fingerprints(Rows rows);

/// Documents as rows of unit length: their terms, their vector, or the two side by side. A document
/// with nothing to go on is a row of zeros.
struct Points : Model {
  SparseMatrix terms;
  Matrix vectors;
  /// How many documents each row stands for.
  Floats weights;
  /// Each row's length before it was scaled: about 1, and less for a vector near the mean.
  Floats lengths;
  /// The share of that length which would be left if unknown words had columns too.
  Floats known;
  /// How much of a row's square is its vector's, as a rule: 0 with terms alone, and 1 with none.
  float vectorShare = 0;

  int size() const { return sizeOf(weights); }
  bool hasTerms() const { return terms.columns > 0; }
  bool hasVectors() const { return vectors.columns > 0; }
  Rows rows() const {
    if (!hasVectors()) return terms;
    return hasTerms() ? Rows(terms, vectors) : Rows(vectors);
  }
  Points select(std::span<const int> indices) const;
  /// One kind alone, at unit length again.
  Points onlyTerms() const;
  Points onlyVectors() const;
  Tensors tensors() const override { return {}; }
};

/// The way from documents to points.
struct Weighting {
  /// What `tfIdf` is given.
  Floats idf;
  int split = 0;
  /// The idf of a word with no column.
  float unknownIdf = 0;
  /// Embeddings share a large mean, beside which all cosines are near 1. It is taken from each unit
  /// vector, and the rest is divided by its usual length.
  Floats mean;
  float spread = 1;
  float vectorShare = 0;

  Points apply(const Documents& documents) const;
};

/// The distinct documents that have something to go on.
struct DistinctPoints : Points {
  Weighting weighting;
  /// Each document's row, or −1.
  Ints pointOf;
  /// Each row's first document.
  Ints firstDocuments;

  /// A document whose `copyOf` is an earlier one shares that one's row, and adds no weight.
  DistinctPoints(const Documents& documents, const Ints& copyOf, bool centresVectors,
                 float shareOfVectors);
};

}  // namespace shelfwise
