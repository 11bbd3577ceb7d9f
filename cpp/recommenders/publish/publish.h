#pragma once

#include "core/context.h"
#include "recommenders/publish/table.h"
#include "recommenders/recommender.h"

namespace shelfwise {

struct PublishOptions {
  /// The items to publish, in rising order, and how many users each has.
  Ints items;
  Floats users;
  int maxBytes = 0;
  /// Without a log, the table of similar items serves histories too.
  bool hasLog = false;
  /// Whether `ordered` is a model of order, and whether it is another model than `sets`.
  bool hasOrder = false;
  bool hasTwoModels = false;

  SHELFWISE_FIELDS(items, users, maxBytes, hasLog, hasOrder, hasTwoModels)
};

/// The form in which shelfwise/rank serves every method. For a set of items a with confidences c,
///
///     score(b) = Σ c · (sets[a,b] + low rank[a,b]) + (Σ c)^biasGrowth · bias[b]
///
/// and for events in order, score(b) = Σ c · (1 + later events)^−decay · next[a,b].
struct ServingForm {
  TableLayout similar;
  TableLayout next;
  TableLayout sets;
  float decay = 0;
  int rank = 0;
  /// 1 where there is no bias.
  float biasGrowth = 1;
  /// The bias, the low rank, and then the tables in the order above.
  Ints words;

  SHELFWISE_FIELDS(similar, next, sets, decay, rank, biasGrowth, words)
};

/// Distils the models into at most `maxBytes` of words. It reads only their answers, and no user.
Task<ServingForm> publish(Context& context, const Recommender& sets, const Recommender& ordered,
                          const PublishOptions& options);

}  // namespace shelfwise
