#include <doctest/doctest.h>

#include <cmath>

#include "kernels/vector.h"
#include "recommenders/popularity.h"
#include "recommenders/sequence/next_item.h"
#include "recommenders/sequence/ordered.h"
#include "recommenders/sequence/transitions.h"
#include "tests/support/matrices.h"

namespace shelfwise::testing {
namespace {

constexpr int kItems = 24;

/// Users who mostly step to the next item round a ring.
Log ringLog(int users, int length, Random& random) {
  Events events{kItems, {0}, {}, {}, {}, sequence(users), true};
  for (int user = 0; user < users; ++user) {
    for (int step = 0, item = random.below(kItems); step <= user % length; ++step) {
      events.items.push_back(item);
      events.weights.push_back(static_cast<float>(1 + 2 * random.below(2)));
      item = random.uniform() < 0.8F ? (item + 1) % kItems : random.below(kItems);
    }
    events.offsets.push_back(sizeOf(events.items));
  }
  return Log(events);
}

Log inOrder(const Ints& items, int columns = kItems) {
  return Log(Events{columns, {0, sizeOf(items)}, items, Floats(items.size(), 1), {}, {-1}, true});
}

Floats scoresOf(const Recommender& model, const History& history) {
  Floats scores(model.items());
  model.score(history, scores);
  return scores;
}

TEST_CASE("transitions match a plain sum over every pair of a user's events") {
  Random random(1);
  const Log log = ringLog(45, 45, random);
  Matrix expected(kItems, kItems);
  Floats uses(kItems);
  for (int user = 0; user < log.sets.rows; ++user) {
    const auto [items, weights] = log.row(user).events;
    for (int i = 0; i < sizeOf(items); ++i) {
      uses[items[i]] += std::log2(1 + weights[i]);
      for (int j = i + 1; j < sizeOf(items) && j - i <= kTransitionWindow; ++j) {
        if (items[i] == items[j]) continue;
        const double value = std::sqrt(std::log2(1 + weights[i]) * std::log2(1 + weights[j])) *
                             std::pow(j - i, -0.7) * std::pow(sizeOf(items), -0.25);
        expected(items[i], items[j]) += static_cast<float>(value);
        expected(items[j], items[i]) += static_cast<float>(0.4 * value);
      }
    }
  }
  for (int a = 0; a < kItems; ++a) {
    for (int b = 0; b < kItems; ++b) expected(a, b) *= std::pow(uses[b], -kTargetDamping);
  }
  Context context(1, 3);
  const Transitions found = countTransitions(context, log, {0.7F, 0.4F, kItems}).finish();
  CHECK(largestDifference(toDense(found.weights).values, expected.values) < 1e-3F);
  CHECK(countTransitions(context, log, {0.7F, 0.4F, 3}).finish().weights.entries() == 3 * kItems);
}

TEST_CASE("the next item follows the latest, and the contributions add up to its score") {
  Random random(2);
  Context context;
  const RecommenderPtr model =
      trainNextItem(context, ringLog(300, 6, random), {1, 1, 0.2F, 10, 6, 0.5F, 0, {}}).finish();
  for (const Ints& items : {Ints{3, 15, 9}, Ints{9, 3, 9, 15}}) {
    const Log query = inOrder(items);
    Floats scores = scoresOf(*model, query.row(0));
    for (int item = 0; item < kItems; ++item) {
      CHECK(sum(model->contributions(query.row(0), item)) ==
            doctest::Approx(scores[item]).epsilon(1e-4));
    }
    for (const int item : items) scores[item] = kNoScore;
    CHECK(topK(scores, 1) == Ints{items.back() + 1});
  }
}

TEST_CASE("an ordered model leaves new items to the model of sets") {
  Random random(3);
  Context context;
  const RecommenderPtr next =
      trainNextItem(context, ringLog(300, 6, random), {1, 1, 0.2F, 10, 6, 0.5F, 0, {}}).finish();
  const RecommenderPtr sets =
      makePopularity(fromEntries(2, kItems + 1, {0, 1, 0}, {7, 7, kItems}, {1, 1, 1}));
  const RecommenderPtr model = makeOrdered(next, sets);

  Floats scores = scoresOf(*model, inOrder({kItems, 3}, kItems + 1).row(0));
  CHECK(scores[4] == scoresOf(*next, inOrder({3}).row(0))[4]);
  scores = scoresOf(*model, inOrder({3}, kItems + 1).row(0));
  scores[3] = kNoScore;
  CHECK(topK(scores, 3).back() == kItems);
  const Log endsNew = inOrder({3, kItems}, kItems + 1);
  CHECK(scoresOf(*model, endsNew.row(0)) == scoresOf(*sets, endsNew.row(0)));
}

}  // namespace
}  // namespace shelfwise::testing
