#pragma once

#include "core/tensors.h"
#include "factorization/rows.h"

namespace shelfwise {

/// Two numbers for each row, which together tell its content from any other row's.
Ints fingerprints(Rows rows);

/// The distinct documents that have something to go on, as rows of unit length.
struct Points : Model {
  /// One of these two holds the rows.
  SparseMatrix terms;
  Matrix vectors;
  bool ofTerms = false;
  /// How many documents each row stands for.
  Floats weights;
  /// Each document's row, or −1.
  Ints pointOf;
  /// Each row's first document.
  Ints firstDocuments;
  /// For terms alone: what `tfIdf` was given.
  Floats idf;
  int split = 0;

  static Points ofCounts(const SparseMatrix& counts, int split);
  static Points ofVectors(const Matrix& vectors);

  Rows rows() const { return ofTerms ? Rows(terms) : Rows(vectors); }
  Tensors tensors() const override { return {}; }
};

}  // namespace shelfwise
