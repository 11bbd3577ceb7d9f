#include "recommenders/log.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace shelfwise {

Log::Log(SparseMatrix matrix) : sets(std::move(matrix)), users_(sets.rows, -1) {}

Log::Log(const Events& given) : users_(given.users) {
  require(given.offsets.size() == users_.size() + 1 && given.items.size() == given.weights.size(),
          "each user has events");
  SparseMatrix kept(given.columns);
  kept.indices.reserve(given.items.size());
  kept.values.reserve(given.items.size());
  for (int user = 0; user < sizeOf(users_); ++user) {
    for (int at = given.offsets[user]; at < given.offsets[user + 1]; ++at) {
      if (given.weights[at] == 0) continue;
      kept.append(given.items[at], given.weights[at]);
      if (!given.ages.empty()) ages.push_back(given.ages[at]);
    }
    kept.endRow();
  }
  adopt(std::move(kept), given.isOrdered);
}

void Log::adopt(SparseMatrix entries, bool isOrdered) {
  isOrdered_ = isOrdered;
  if (!isOrdered && entries.isWellFormed()) {
    sets = std::move(entries);
    return;
  }
  Ints rows(entries.indices.size());
  for (int user = 0; user < entries.rows; ++user) {
    std::fill_n(rows.begin() + entries.offsets[user], entries.row(user).size(), user);
  }
  sets = fromEntries(entries.rows, entries.columns, rows, entries.indices, entries.values);
  if (isOrdered) events_ = std::move(entries);
}

History Log::row(int index) const {
  History history = sets.row(index);
  if (isOrdered_) history.events = events_.row(index);
  history.user = users_[index];
  return history;
}

Log Log::filtered(int columns, ItemMap itemOf) const {
  const SparseMatrix& all = entries();
  Log result;
  result.isDecayed = isDecayed;
  SparseMatrix kept(columns);
  for (int user = 0; user < all.rows; ++user) {
    for (int at = all.offsets[user]; at < all.offsets[user + 1]; ++at) {
      const int item = itemOf(user, at);
      if (item < 0) continue;
      kept.append(item, all.values[at]);
      if (!ages.empty()) result.ages.push_back(ages[at]);
    }
    if (kept.entries() == kept.offsets.back()) continue;
    kept.endRow();
    result.users_.push_back(users_[user]);
  }
  kept.indices.shrink_to_fit();
  kept.values.shrink_to_fit();
  result.adopt(std::move(kept), isOrdered_);
  return result;
}

Log Log::reweighted(FunctionRef<float(int at)> weightOf) const {
  SparseMatrix changed = entries();
  for (int at = 0; at < changed.entries(); ++at) changed.values[at] = weightOf(at);
  Log result;
  result.ages = ages;
  result.users_ = users_;
  result.adopt(std::move(changed), isOrdered_);
  return result;
}

}  // namespace shelfwise
