#pragma once

#include "recommenders/log.h"

// All that is worked out from a log, beside the trainers' weights and the splits of validation.h.

namespace shelfwise {

/// What memory estimates and defaults follow.
struct LogSize {
  int users = 0;
  int items = 0;
  /// Distinct pairs of a user and an item.
  int pairs = 0;
  /// Entries in order, or 0 where the order is unknown.
  int events = 0;
  /// The sum of the squares of the histories' lengths.
  double cooccurrences = 0;
  /// The users who have two items or more.
  int linkingUsers = 0;

  SHELFWISE_FIELDS(users, items, pairs, events, cooccurrences, linkingUsers)
};

LogSize measure(const Log& log);

struct ScaledLog {
  LogPtr log;
  /// The median weight of a pair, which is 1 in `log`.
  float usualWeight = 1;

  SHELFWISE_FIELDS(log, usualWeight)
};

/// Scales the weights, so that one regularisation suits likes, play counts and seconds watched.
ScaledLog readLog(const Events& events);

/// The items, in rising order, that at least `minUsers` users had together with another such item.
/// A user who had nothing else hides nobody, since they add to no weight between two items. With a
/// `minUsers` of 1, it is every item that anybody had.
Ints commonItems(const Log& log, int minUsers);

/// The log of the `members` alone, numbered from 0 or, with `keepsNumbers`, as they were.
LogPtr narrowLog(const Log& log, const Ints& members, bool keepsNumbers);

/// Halves the weights with each `halfLife` of age.
LogPtr decayLog(const Log& log, float halfLife);

/// Each item's users, of whom each counts 2^(−age / halfLife) by their latest use of it. Only
/// the entries with an age from `youngest` to `oldest` are read, and ages count from `youngest`.
Floats recentUsers(const Log& log, float halfLife, float youngest, float oldest);

}  // namespace shelfwise
