#pragma once

#include <optional>
#include <vector>

#include "core/context.h"
#include "recommenders/recommender.h"

// The functions here take `users`: each item's number of users, or a negative number for an item
// that is never to be returned.

namespace shelfwise {

struct Filter {
  int count = 0;
  Ints exclude;
  std::optional<Ints> among;

  SHELFWISE_FIELDS(count, exclude, among)
};

/// Row i of `histories` and `dislikes` is one query.
struct Queries {
  SparseMatrix histories;
  SparseMatrix dislikes;
  bool includeHistory = false;
  float diversity = 0;

  SHELFWISE_FIELDS(histories, dislikes, includeHistory, diversity)
};

struct Ranking {
  Ints items;
  Floats scores;
  /// How many of the last items the model had no score for. They are in order of popularity.
  int fallbacks = 0;

  SHELFWISE_FIELDS(items, scores, fallbacks)
};

Task<std::vector<Ranking>> rank(Context& context, const Recommender& model, const Ints& users,
                                const Queries& queries, const Filter& filter);

/// Ranks by cosine. Where the item is like no other, the answer falls back to popularity at score
/// 0.
Ranking rankSimilar(const Recommender& model, const Ints& users, int item, const Filter& filter);

/// Each entry's share of the score of `item`, for the one history in `histories`.
Task<Floats> explainScore(Context& context, const Recommender& model, const SparseMatrix& histories,
                          int item);

}  // namespace shelfwise
