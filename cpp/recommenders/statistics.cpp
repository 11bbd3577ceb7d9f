#include "recommenders/statistics.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shelfwise {
namespace {

/// Old rows never quite vanish, so an item that only they have keeps its neighbours.
constexpr float kLeastDecay = 1e-3F;

}  // namespace

LogSize measure(const Log& log) {
  const SparseMatrix& sets = log.sets;
  LogSize size{sets.rows, sets.columns, sets.entries()};
  for (int user = 0; user < sets.rows; ++user) {
    const History history = log.row(user);
    size.events += history.events.size();
    size.cooccurrences += 1.0 * history.size() * history.size();
    size.linkingUsers += static_cast<int>(history.size() > 1);
  }
  return size;
}

ScaledLog readLog(const Events& events) {
  auto log = std::make_shared<Log>(events);
  Floats weights = log->sets.values;
  if (weights.empty()) return {log};
  const auto middle = weights.begin() + (sizeOf(weights) - 1) / 2;
  std::nth_element(weights.begin(), middle, weights.end());
  const float usual = *middle;
  weights = Floats();
  if (usual != 1) *log = log->reweighted([&](int at) { return log->entries().values[at] / usual; });
  return {log, usual};
}

Ints commonItems(const Log& log, int minUsers) {
  const SparseMatrix& sets = log.sets;
  Ints counts = columnCounts(sets);
  if (minUsers > 1) {
    // Peels: an item that goes may leave a user with one item, which then loses that user.
    const SparseMatrix byItem = transposed(sets);
    Ints lengths(sets.rows);
    Ints rare = sequence(sets.columns);
    std::erase_if(rare, [&](int item) { return counts[item] >= minUsers; });
    const auto discount = [&](int user) {
      for (const int item : sets.row(user).indices) {
        if (counts[item]-- == minUsers) rare.push_back(item);
      }
    };
    for (int user = 0; user < sets.rows; ++user) {
      lengths[user] = sets.row(user).size();
      if (lengths[user] == 1) discount(user);
    }
    while (!rare.empty()) {
      const SparseRow users = byItem.row(rare.back());
      rare.pop_back();
      for (const int user : users.indices) {
        if (--lengths[user] == 1) discount(user);
      }
    }
  }
  Ints items = sequence(sets.columns);
  std::erase_if(items, [&](int item) { return counts[item] < minUsers; });
  return items;
}

LogPtr narrowLog(const Log& log, const Ints& members, bool keepsNumbers) {
  Ints numbers(log.sets.columns, -1);
  for (int i = 0; i < sizeOf(members); ++i) numbers[members[i]] = keepsNumbers ? members[i] : i;
  const Ints& items = log.entries().indices;
  return std::make_shared<Log>(
      log.filtered(sizeOf(keepsNumbers ? numbers : members),
                   [&](int /*user*/, int at) { return numbers[items[at]]; }));
}

LogPtr decayLog(const Log& log, float halfLife) {
  auto decayed = std::make_shared<Log>(log.reweighted([&](int at) {
    return log.entries().values[at] * std::max(std::exp2(-log.ages[at] / halfLife), kLeastDecay);
  }));
  decayed->isDecayed = true;
  return decayed;
}

Floats recentUsers(const Log& log, float halfLife, float youngest, float oldest) {
  const SparseMatrix& events = log.entries();
  std::vector<double> sums(events.columns);
  Ints lastUser(events.columns, -1);
  for (int user = 0; user < events.rows; ++user) {
    for (int at = events.offsets[user + 1] - 1; at >= events.offsets[user]; --at) {
      const int item = events.indices[at];
      const float age = log.ages[at];
      if (age < youngest || age > oldest || std::exchange(lastUser[item], user) == user) continue;
      sums[item] += std::exp2((youngest - age) / halfLife);
    }
  }
  return {sums.begin(), sums.end()};
}

}  // namespace shelfwise
