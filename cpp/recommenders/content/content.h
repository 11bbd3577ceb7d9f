#pragma once

#include <memory>

#include "text/sequences.h"
#include "topics/mixtures.h"

namespace shelfwise {

/// A number for each word, each tag and each word of the titles.
struct TermNumbers {
  Ints words;
  Ints tags;
  Ints titles;

  SHELFWISE_FIELDS(words, tags, titles)
};

/// What is stored of each item. A kind of content that a method does not read has no columns. All
/// that depends on the other items, such as the idf, is worked out in `ContentIndex`.
struct Content : Model {
  /// Words, then tags.
  SparseMatrix counts;
  int firstTag = 0;
  /// For query documents: how many of each one's words the vocabulary lacks.
  Ints unknown;
  /// With their stop words, in a vocabulary of their own.
  Sequences titles;
  /// 1 where the item has no title of its own. A short text then stands in for it.
  Ints untitled;
  /// The loads are whole tenths of a token. Items with the same counts have the same mixture.
  Mixtures mixtures;
  /// Of unit length, or zero.
  Matrix vectors;
  /// Code points, for the methods that compress.
  Sequences texts;

  /// Brings rows into the form that the members describe.
  static Content of(Content rows);
  static Content load(const Tensors& tensors, int items, int words, int tags, int titleWords,
                      int topics);
  Tensors tensors() const override;

  int items() const { return counts.rows; }

  // In these, row i of `rows` becomes item positions[i]. New positions follow on from the last
  // item. The vocabularies of `rows` begin with the present ones.

  /// How often each term would then be used.
  TermNumbers usesWith(const Content& rows, const Ints& positions) const;
  /// The changed content, with the terms numbered anew. The unused ones are given −1.
  Content with(const Content& rows, const Ints& positions, const TermNumbers& numbers) const;
  /// The length of the vectors that stay, or 0 if none does.
  int vectorLengthWithout(const Ints& positions) const;

  /// For comparing items as bags: each one's words, or its title where that is all its text.
  Sequences wordings() const;
};

using ContentPtr = std::shared_ptr<Content>;

}  // namespace shelfwise
