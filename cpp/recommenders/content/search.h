#pragma once

#include <vector>

#include "recommenders/content/index.h"

namespace shelfwise {

/// One word of a search, with all that counts as a match for it.
struct SearchWord {
  /// Words and tags that are it or hold it, and those that are another form or only begin with it.
  Ints terms;
  Ints nearTerms;
  /// The titles' words that are forms of it, and those that only begin with it, in rising order.
  Ints titleWords;
  Ints longerTitleWords;
  /// The titles' word that is spelt just so, or −1.
  int spelling = -1;
  /// It raises an item that matches, but is no match alone.
  bool isOptional = false;

  SHELFWISE_FIELDS(terms, nearTerms, titleWords, longerTitleWords, spelling, isOptional)
};

/// Scores the items that match a word, and gives the others kNoScore. Each word adds
///
///     idf · (½ + BM25's saturated count · lift + 2.5 if it is in the title)
///
/// and the sum is multiplied by the share of the words that match. The lift, from 1 to 2.4, is for
/// being on the subject of the best matches. A title that has the words as they were typed, and in
/// their order, multiplies the score again, and more so the less else it has.
Floats searchScores(const ContentIndex& index, const std::vector<SearchWord>& words);

}  // namespace shelfwise
