#pragma once

#include "core/matrix.h"

namespace shelfwise {

/// Numbers that were tried, in rising order, each with its score. Higher is better.
struct CountSearch {
  Ints counts;
  Floats scores;

  /// Records a score, and says whether a larger number is still worth a try.
  bool add(int count, double score);
  int best() const;

  SHELFWISE_FIELDS(counts, scores)
};

/// The numbers from `least` to `most` to try: each at first, then in steps of about a fifth.
Ints countsToTry(int least, int most);

}  // namespace shelfwise
