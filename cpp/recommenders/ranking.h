#pragma once

#include <optional>
#include <vector>

#include "core/context.h"
#include "recommenders/recommender.h"

// The functions here take a `prior`: how popular each item is, from 0 to 1, or a negative number
// for an item that is not to be returned.

namespace shelfwise {

struct Filter {
  int count = 0;
  Ints exclude;
  std::optional<Ints> among;

  SHELFWISE_FIELDS(count, exclude, among)
};

/// Row i of `histories` and `dislikes` is one query.
struct Queries {
  LogPtr histories;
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

Task<std::vector<Ranking>> rank(Context& context, const Recommender& model, const Floats& prior,
                                const Queries& queries, const Filter& filter);

/// Ranks by the prior alone.
Ranking rankPopular(const Floats& prior, const Filter& filter);

/// Ranks the items that have one of these scores, and no others.
Ranking rankMatches(const Floats& scores, const Floats& prior, const Filter& filter);

/// Ranks by cosine to each of `items`. Where one is like no other, its answer falls back to
/// popularity at score 0.
Task<std::vector<Ranking>> rankSimilar(Context& context, const Recommender& model,
                                       const Floats& prior, const Ints& items, float diversity,
                                       const Filter& filter);

/// Each entry's share of the score of `item`, for the one history in `histories`.
Task<Floats> explainScore(Context& context, const Recommender& model, const Log& histories,
                          int item);

}  // namespace shelfwise
