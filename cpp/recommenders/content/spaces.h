#pragma once

#include "core/context.h"
#include "core/sparse_matrix.h"
#include "topics/mixtures.h"

// The spaces in which items are compared. Each places a document, and gives its cosines to the
// catalogue's items. A query document is placed by the same code as an item, to the bit.

namespace shelfwise {

struct SparseVector {
  Ints indices;
  Floats values;

  operator SparseRow() const { return {indices, values}; }
};

/// The `count` largest entries, in the order of their indices.
SparseVector largestEntries(SparseRow row, int count);

/// Unit rows of (1 + log count) · weight, where a term's weight is 1 + log((1 + N) / (1 + df)).
/// A `refined` weight is also multiplied by
///
///     df / (df + ½) · ((uses + 1) / (df + 1))^0.3
///
/// since a word of one item matches nothing, and a subject's words repeat (Church and Gale, 1995).
/// The weights of `names` are raised by about half.
class TermSpace {
 public:
  TermSpace() = default;
  static Task<TermSpace> of(Context& context, const SparseMatrix& counts, bool refined,
                            const Ints& names);

  /// `unknown` words that the catalogue lacks count in the length, as those of one item would.
  SparseVector place(SparseRow counts, int unknown = 0) const;
  /// Adds factor · the dot product with each item.
  void addProducts(SparseRow vector, float factor, std::span<float> products) const;
  /// The items that have a term, and its value in each.
  SparseRow postings(int term) const { return byTerm_.row(term); }
  /// 1 + log count, for a value in `postings`.
  float dampedCount(int term, int item, float value) const {
    return value * lengths_[item] / weights_[term];
  }
  /// By how much a vector's mean cosine to the other items exceeds the usual one.
  float hubness(SparseRow vector) const;
  /// The items that have any term.
  int documents() const { return documents_; }

 private:
  float weigh(SparseRow counts, int unknown, std::span<float> values) const;

  int documents_ = 0;
  Floats weights_;
  float rarestWeight_ = 0;
  Floats lengths_;
  SparseMatrix byTerm_;
  /// The sum of the rows, and the mean over items of their product with it.
  Floats total_;
  float usualProduct_ = 0;
};

/// √θ less most of its part along √α, so that an item with a little of every topic is not like all
/// others. It is held as a sparse vector and that part's size.
class TopicSpace {
 public:
  struct Point {
    SparseVector roots;
    float common = 0;
  };

  TopicSpace() = default;
  explicit TopicSpace(const Mixtures& mixtures);

  Point place(SparseRow loads) const;
  void cosines(const Point& point, std::span<float> result) const;
  /// The same as a dense vector of unit length, or zeros.
  Floats direction(SparseRow loads) const;

 private:
  Floats usual_;
  SparseMatrix byTopic_;
  Floats common_;
};

/// Latent semantic analysis (Deerwester et al., 1990) of a sample, centred on the catalogue's mean.
/// It is fitted again at each change and never saved, so it is never stale and keeps no trace.
class LatentSpace {
 public:
  static Task<LatentSpace> of(Context& context, const SparseMatrix& counts, const TermSpace& terms);

  /// Of unit length, or zero.
  void place(SparseRow terms, std::span<float> point) const;
  const Matrix& points() const { return points_; }

 private:
  void project(SparseRow terms, std::span<float> point) const;
  void centre(std::span<float> point) const;

  /// Each term's row of `basis_`, or −1.
  Ints rowOfTerm_;
  Matrix basis_;
  Floats mean_;
  Matrix points_;
};

/// The caller's vectors less their mean, which embeddings share and which makes all of them alike.
class VectorSpace {
 public:
  VectorSpace() = default;
  explicit VectorSpace(const Matrix& vectors);

  /// Of unit length, or empty where there is no vector.
  Floats place(std::span<const float> vector) const;
  /// Turns a point's products with the given items' own vectors into cosines.
  void toCosines(std::span<const float> point, std::span<const int> items,
                 std::span<float> products) const;
  bool has(int item) const { return inverseLengths_[item] > 0; }

 private:
  Floats mean_;
  Floats inverseLengths_;
};

}  // namespace shelfwise
