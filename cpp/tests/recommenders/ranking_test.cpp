#include "recommenders/ranking.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "kernels/vector.h"
#include "recommenders/subset.h"
#include "recommenders/validation.h"
#include "tests/support/matrices.h"

namespace shelfwise {
namespace {

using namespace testing;

/// score(j) = Σ_i weight(i) · v_i · v_j
class DotProducts final : public Recommender {
 public:
  explicit DotProducts(Matrix vectors) : vectors_(std::move(vectors)) {}

  int items() const override { return vectors_.rows; }
  void score(const History& history, std::span<float> scores) const override {
    Floats taste(vectors_.columns);
    for (int at = 0; at < history.size(); ++at) {
      addScaled(taste, history.values[at], vectors_.row(history.indices[at]));
    }
    for (int item = 0; item < items(); ++item) scores[item] = dot(taste, vectors_.row(item));
  }
  double scoringWork(double /*historyLength*/) const override { return 1e5; }
  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    rowCosines(vectors_, item, others, result);
  }
  Tensors tensors() const override { return {}; }

 private:
  Matrix vectors_;
};

Queries queriesOf(const SparseMatrix& histories) {
  return {std::make_shared<Log>(histories),
          fromEntries(histories.rows, histories.columns, {}, {}, {})};
}

SparseMatrix oneRow(int columns, const Ints& items) {
  return fromEntries(1, columns, Ints(items.size()), items, Floats(items.size(), 1));
}

/// Item i points along axis i % 3, a little less far than the one before it.
Matrix threeInterests(int items) {
  Matrix vectors(items, 3);
  for (int item = 0; item < items; ++item) vectors(item, item % 3) = 1 - 0.001F * item;
  return vectors;
}

TEST_CASE("ranking matches a plain sort of the allowed items, on any number of threads") {
  Random random(1);
  const DotProducts model(randomMatrix(50, 4, random));
  const SparseMatrix histories = randomSparse(200, 50, 0.3F, random, 3);
  Floats users(50, 1);
  users[7] = -1;
  Context context(1, 4);
  const auto rankings = rank(context, model, users, queriesOf(histories), {10, {3}, {}}).finish();

  for (int query = 0; query < histories.rows; ++query) {
    Floats scores(50);
    model.score(histories.row(query), scores);
    Ints expected = sequence(50);
    std::erase_if(expected, [&](int item) {
      return item == 3 || item == 7 || std::ranges::count(histories.row(query).indices, item) > 0;
    });
    std::ranges::stable_sort(expected, [&](int a, int b) { return scores[a] > scores[b]; });
    expected.resize(10);
    CHECK(rankings[query].items == expected);
  }
}

TEST_CASE("items outside a subset follow the scored ones, by popularity") {
  const auto model = makeSubset(std::make_shared<DotProducts>(threeInterests(4)), {0, 2, 3, 5}, 6);
  const Floats users = {1, 0.1F, 1, 1, 0.2F, 1};
  const Queries queries = queriesOf(oneRow(6, {0, 1}));
  Context context;
  const Ranking all = rank(context, *model, users, queries, {9, {}, {}}).finish()[0];
  CHECK(all.items == Ints{5, 2, 3, 4});
  CHECK(all.fallbacks == 1);
  const Ranking some = rank(context, *model, users, queries, {9, {}, Ints{4, 5}}).finish()[0];
  CHECK(some.items == Ints{5, 4});
  CHECK(some.scores[0] == all.scores[0]);
}

TEST_CASE("a dislike lowers its neighbours alone") {
  const DotProducts model(threeInterests(12));
  Queries queries = queriesOf(oneRow(12, {0, 1}));
  queries.dislikes = oneRow(12, {3});
  Context context;
  const Ranking ranking = rank(context, model, Floats(12, 1), queries, {5, {}, {}}).finish()[0];
  CHECK(ranking.items == Ints{4, 7, 10, 6, 9});
}

TEST_CASE("diversity brings in the smaller interests") {
  const DotProducts model(threeInterests(60));
  Queries queries = queriesOf(oneRow(60, {0, 1, 2, 3, 6, 9}));
  Context context;
  const auto interestsAt = [&](float diversity) {
    queries.diversity = diversity;
    const Ranking ranking = rank(context, model, Floats(60, 1), queries, {6, {}, {}}).finish()[0];
    std::set<int> interests;
    for (const int item : ranking.items) interests.insert(item % 3);
    return interests.size();
  };
  CHECK(interestsAt(0) == 1);
  CHECK(interestsAt(0.7F) == 3);
}

TEST_CASE("leaving each entry out of a linear model gives the terms of its sum") {
  Random random(2);
  const Matrix vectors = randomMatrix(9, 4, random);
  const SparseMatrix history = oneRow(9, {1, 4, 6});
  const DotProducts model(vectors);
  Context context;
  const Floats shares = explainScore(context, model, history, 8).finish();
  for (int at = 0; at < 3; ++at) {
    const float term = dot(vectors.row(history.indices[at]), vectors.row(8));
    CHECK(shares[at] == doctest::Approx(term).epsilon(1e-4));
  }
}

TEST_CASE("NDCG matches a value worked by hand") {
  Floats scores = {9, 8, 7, 6, 5};
  const double value = ndcg(scores, oneRow(5, {0}).row(0), oneRow(5, {2, 4}).row(0), 3);
  CHECK(value == doctest::Approx(0.63093 / 1.63093).epsilon(1e-4));
}

}  // namespace
}  // namespace shelfwise
