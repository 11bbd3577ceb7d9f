#include "recommenders/validation.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/vector.h"
#include "recommenders/statistics.h"

namespace shelfwise {
namespace {

constexpr std::uint64_t kHoldOutStream = 0x686F6C64;
constexpr int kItemsPerTarget = 5;

/// `count` users at random, in rising order, from the `pool` latest of those who have two items.
Ints drawUsers(const Log& log, int count, int pool, Random random) {
  Ints users = sequence(log.sets.rows);
  std::erase_if(users, [&](int user) { return log.sets.row(user).size() < 2; });
  if (pool < sizeOf(users) && !log.ages.empty()) {
    Floats recency;
    for (const int user : users) recency.push_back(-log.ages[log.entries().offsets[user + 1] - 1]);
    Ints latest = topK(recency, pool);
    for (int& user : latest) user = users[user];
    users = std::move(latest);
  }
  random.shuffle(users);
  users.resize(std::min(count, sizeOf(users)));
  std::ranges::sort(users);
  return users;
}

/// The entries for which `isKept(user, at)` holds.
LogPtr entriesWhere(const Log& log, FunctionRef<bool(int user, int at)> isKept) {
  const Ints& items = log.entries().indices;
  return std::make_shared<Log>(log.filtered(
      log.sets.columns, [&](int user, int at) { return isKept(user, at) ? items[at] : -1; }));
}

/// A query's weights do not fall with age, so nor may a held-out history's.
LogPtr asQueries(const LogPtr& histories) {
  if (!histories->isDecayed) return histories;
  return std::make_shared<Log>(histories->reweighted([](int /*at*/) { return 1.0F; }));
}

double rankingWork(int items, int cutoff) {
  return 4.0 * items + 100 * kScalarWork * std::min(cutoff, items);
}

double scoringWork(const Recommender& model, const Log& histories) {
  return model.scoringWork(1.0 * histories.sets.entries() / std::max(histories.sets.rows, 1));
}

}  // namespace

Split holdOutUsers(const Context& context, const Log& log, int count) {
  const Random random = context.random(kHoldOutStream);
  count = std::min(count, measure(log).linkingUsers / 2);
  SparseMatrix targets(log.sets.columns);
  Ints targetRow(log.sets.rows, -1);
  for (const int user : drawUsers(log, count, log.isDecayed ? 2 * count : log.sets.rows, random)) {
    const SparseRow row = log.sets.row(user);
    Ints order = sequence(row.size());
    random.fork(user).shuffle(order);
    for (int at = 0; at < row.size(); ++at) {
      if (order[at] < std::max(1, row.size() / kItemsPerTarget)) targets.append(row.indices[at], 1);
    }
    targetRow[user] = targets.rows;
    targets.endRow();
  }
  const auto isHistory = [&](int user, int at) {
    return targetRow[user] >= 0 && !std::ranges::binary_search(targets.row(targetRow[user]).indices,
                                                               log.entries().indices[at]);
  };
  return {entriesWhere(log, [&](int user, int /*at*/) { return targetRow[user] < 0; }),
          asQueries(entriesWhere(log, isHistory)), targets};
}

Split holdOutLastItems(const Context& context, const Log& log, int count, int pool) {
  const SparseMatrix& events = log.entries();
  SparseMatrix targets(events.columns);
  Ints cuts(events.rows, -1);
  Ints lastUser(events.columns, -1);
  for (const int user : drawUsers(log, count, pool, context.random(kHoldOutStream))) {
    for (int at = events.offsets[user]; at < events.offsets[user + 1]; ++at) {
      if (std::exchange(lastUser[events.indices[at]], user) != user) cuts[user] = at;
    }
    targets.append(events.indices[cuts[user]], 1);
    targets.endRow();
  }
  return {entriesWhere(log, [&](int user, int at) { return cuts[user] < 0 || at < cuts[user]; }),
          asQueries(entriesWhere(log, [&](int user, int at) { return at < cuts[user]; })), targets};
}

double ndcg(std::span<float> scores, SparseRow history, SparseRow targets, int cutoff) {
  for (const int item : history.indices) scores[item] = kNoScore;
  const Ints ranked = topK(scores, cutoff);
  double gain = 0;
  double ideal = 0;
  for (int rank = 0; rank < sizeOf(ranked); ++rank) {
    if (std::ranges::binary_search(targets.indices, ranked[rank])) gain += 1 / std::log2(rank + 2);
  }
  for (int rank = 0; rank < std::min(cutoff, targets.size()); ++rank) {
    ideal += 1 / std::log2(rank + 2);
  }
  return ideal > 0 ? gain / ideal : 0;
}

int scoringBatch(int items) { return std::clamp((1 << 20) / std::max(items, 1), 1, 32); }

Task<Floats> ndcgByUser(Context& context, const SparseMatrix& histories,
                        const SparseMatrix& targets, int cutoff, double workPerUser,
                        BatchScorer scorer) {
  const int items = histories.columns;
  const int batch = scoringBatch(items);
  Floats values(histories.rows);
  const auto rankUsers = [&](int begin, int end, int /*thread*/) {
    Matrix scores(std::min(batch, end - begin), items);
    for (int first = begin; first < end; first += batch) {
      const int users = std::min(batch, end - first);
      scorer(first, scores.view().rowRange(0, users));
      for (int user = first; user < first + users; ++user) {
        values[user] = static_cast<float>(
            ndcg(scores.row(user - first), histories.row(user), targets.row(user), cutoff));
      }
    }
  };
  co_await context.forRanges(histories.rows, workPerUser + rankingWork(items, cutoff), rankUsers,
                             batch);
  co_return values;
}

Task<Floats> ndcgOfModel(Context& context, const Recommender& model, const Log& histories,
                         const SparseMatrix& targets, int cutoff) {
  const auto scorer = [&](int first, View scores) { model.scoreBatch(histories, first, scores); };
  const double work = scoringWork(model, histories);
  co_return co_await ndcgByUser(context, histories.sets, targets, cutoff, work, scorer);
}

Task<Floats> ndcgByWeight(Context& context, const Recommender& model, const Log& histories,
                          const SparseMatrix& targets, int cutoff, const Floats& weights) {
  Matrix values(sizeOf(weights), targets.rows);
  std::vector<Matrix> scores(context.threads(), Matrix(values.rows, model.items()));
  const auto rankUsers = [&](int begin, int end, int thread) {
    for (int user = begin; user < end; ++user) {
      model.scoreByWeight(histories.row(user), weights, scores[thread]);
      for (int i = 0; i < values.rows; ++i) {
        values(i, user) = static_cast<float>(
            ndcg(scores[thread].row(i), histories.sets.row(user), targets.row(user), cutoff));
      }
    }
  };
  const double work =
      scoringWork(model, histories) + 3 * values.rows * rankingWork(model.items(), cutoff);
  co_await context.forRanges(targets.rows, work, rankUsers);
  Floats means;
  for (int i = 0; i < values.rows; ++i)
    means.push_back(sum(values.row(i)) / static_cast<float>(std::max(targets.rows, 1)));
  co_return means;
}

}  // namespace shelfwise
