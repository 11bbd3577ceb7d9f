#include <doctest/doctest.h>

#include <algorithm>

#include "recommenders/statistics.h"
#include "recommenders/validation.h"
#include "tests/support/matrices.h"

namespace shelfwise::testing {
namespace {

Ints listOf(std::span<const int> items) { return {items.begin(), items.end()}; }

/// User 0 has 2, 0, 1, 0 and a low rating of 3. User 1 has 3 alone, and user 2 has 1 and 2.
Events threeUsers() {
  return {4,
          {0, 5, 6, 8},
          {2, 0, 1, 0, 3, 3, 1, 2},
          {4, 4, 4, 4, 0, 4, 4, 4},
          {1, 1, 0.5F, 0.5F, 0, 0, 0, 0},
          {0, 1, 2},
          true};
}

TEST_CASE("a log keeps its order beside its sets, with a usual weight of 1") {
  const auto [log, usualWeight] = readLog(threeUsers());
  CHECK(usualWeight == 4);
  CHECK(listOf(log->row(0).events.indices) == Ints{2, 0, 1, 0});
  CHECK(toDense(log->sets).values == Floats{2, 1, 1, 0, 0, 0, 0, 1, 0, 1, 1, 0});
  CHECK(recentUsers(*log, 0.5F, 0, 1) == Floats{0.5F, 1.5F, 1.25F, 1});
  CHECK(decayLog(*log, 0.5F)->sets.values[0] == 0.75F);

  const LogPtr narrowed = narrowLog(*log, {1, 2}, false);
  CHECK(listOf(narrowed->row(0).events.indices) == Ints{1, 0});
  CHECK(narrowed->row(1).user == 2);
  CHECK(narrowed->ages == Floats{1, 0.5F, 0, 0});
}

TEST_CASE("the common items are those that are left when rare ones are dropped again and again") {
  Random random(1);
  for (int round = 0; round < 50; ++round) {
    const SparseMatrix x = randomSparse(60, 25, 0.05F + 0.003F * static_cast<float>(round), random);
    Ints expected = sequence(x.columns);
    for (int pass = 0; pass < x.columns; ++pass) {
      const SparseMatrix left = selectColumns(x, expected);
      Ints counts(x.columns);
      for (int user = 0; user < x.rows; ++user) {
        for (const int item : left.row(user).indices)
          counts[expected[item]] += static_cast<int>(left.row(user).size() > 1);
      }
      std::erase_if(expected, [&](int item) { return counts[item] < 3; });
    }
    CHECK(commonItems(x, 3) == expected);
  }
}

TEST_CASE("held-out users share nothing with training, and lose no item") {
  Random random(3);
  const SparseMatrix log = randomSparse(40, 30, 0.5F, random);
  const Split split = holdOutUsers(Context(), log, 100);
  CHECK(split.targets.rows == measure(log).linkingUsers / 2);
  CHECK(split.histories->sets.rows == split.targets.rows);
  Ints counts = columnCounts(split.training->sets);
  for (const int item : split.histories->sets.indices) ++counts[item];
  for (const int item : split.targets.indices) ++counts[item];
  CHECK(counts == columnCounts(log));
}

TEST_CASE("a held-out last item is the last new one, of the latest users") {
  const Log log(threeUsers());
  const Split all = holdOutLastItems(Context(), log, 9, 9);
  CHECK(all.targets.indices == Ints{1, 2});
  CHECK(all.histories->entries().indices == Ints{2, 0, 1});
  CHECK(all.training->entries().indices == Ints{2, 0, 3, 1});
  CHECK(holdOutLastItems(Context(), log, 9, 1).targets.indices == Ints{2});
}

}  // namespace
}  // namespace shelfwise::testing
