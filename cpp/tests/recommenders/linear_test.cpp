#include <doctest/doctest.h>

#include "kernels/vector.h"
#include "recommenders/blend.h"
#include "recommenders/linear/blocks.h"
#include "recommenders/linear/ease.h"
#include "recommenders/linear/factor_model.h"
#include "recommenders/linear/item_weights.h"
#include "recommenders/linear/slim.h"
#include "recommenders/validation.h"
#include "tests/support/matrices.h"
#include "tests/support/plain_solver.h"

namespace shelfwise::testing {
namespace {

Matrix weightsOf(const RecommenderPtr& model) {
  return toDense(model->tensors().sparse("weights"));
}

Matrix gramOf(const SparseMatrix& x) { return plainProduct(transposed(toDense(x)), toDense(x)); }

/// Column j is the ridge regression of item j on the others.
Matrix plainEase(const SparseMatrix& x, float regularization, float penalty) {
  const Matrix gram = gramOf(x);
  Matrix byTarget(x.columns, x.columns);
  for (int j = 0; j < x.columns; ++j) {
    Matrix system = gram;
    Floats right(gram.row(j).begin(), gram.row(j).end());
    for (int i = 0; i < x.columns; ++i) system(i, j) = system(j, i) = 0;
    for (int i = 0; i < x.columns; ++i) system(i, i) += regularization + penalty * gram(i, i);
    right[j] = 0;
    std::ranges::copy(plainSolve(system, right), byTarget.row(j).begin());
  }
  return transposed(byTarget);
}

TEST_CASE("EASE matches one regression for each item: by items, by users and by one block") {
  Random random(1);
  for (const int users : {60, 15}) {
    const SparseMatrix x = randomSparse(users, 25, 0.6F, random);
    const Matrix expected = plainEase(x, 3, 0.2F);
    for (const bool exact : {true, false}) {
      Context context;
      const Matrix found = weightsOf(trainEase(context, x, {3, 0.2F, 25, exact}).finish());
      CHECK(largestDifference(found.values, expected.values) < 1e-4F);
    }
  }
}

TEST_CASE("EASE is near the plain one where it multiplies in 16 bits, and where it may not") {
  Random random(7);
  const SparseMatrix x = plantedGroups(500, 300, 5, 0.3F, 0.03F, random);
  for (const float penalty : {0.05F, 0.0F}) {
    Matrix system = gramOf(x);
    for (int i = 0; i < x.columns; ++i) system(i, i) += 0.1F + penalty * system(i, i);
    Context context;
    const Matrix found = weightsOf(trainEase(context, x, {0.1F, penalty, 300}).finish());
    for (const int target : {0, 150, 299}) {
      Floats unit(x.columns);
      unit[target] = 1;
      Floats expected = plainSolve(system, unit);
      scale(expected, -1 / expected[target]);
      expected[target] = 0;
      CHECK(largestDifference(transposed(found).row(target), expected) < 1e-3F * maximum(expected));
    }
  }
}

TEST_CASE("small blocks are exact for groups that share no user") {
  Random random(2);
  const SparseMatrix x = plantedGroups(120, 32, 4, 0.7F, 0, random);
  Context context;
  const SparseMatrix ease = easeByBlocks(context, x, transposed(x), Floats(32, 2), 32, 7).finish();
  CHECK(largestDifference(toDense(ease).values, plainEase(x, 2, 0).values) < 1e-4F);
  const SlimOptions options{2, 0.5F, 32};
  const SparseMatrix slim = slimByBlocks(context, x, transposed(x), options, 7).finish();
  const Matrix whole = weightsOf(trainSlim(context, x, options).finish());
  CHECK(largestDifference(toDense(slim).values, whole.values) < 1e-3F);
}

TEST_CASE("each item is owned once, by a block with its own group and the right Gram matrix") {
  constexpr int kItems = 200;
  constexpr int kGroups = 20;
  Random random(8);
  const SparseMatrix x = plantedGroups(600, kItems, kGroups, 0.7F, 0.02F, random);
  const Matrix gram = gramOf(x);
  Ints owners(kItems);
  const auto check = [&](const Block& block, View found) {
    CHECK(sizeOf(block.members) < kItems / 3);
    const Matrix expected = selectRows(transposed(selectRows(gram, block.members)), block.members);
    CHECK(largestDifference(std::span(found.data, expected.values.size()), expected.values) == 0);
    for (const int place : block.owned) {
      const int item = block.members[place];
      ++owners[item];
      const auto isAkin = [&](int other) { return other % kGroups == item % kGroups; };
      CHECK(std::ranges::count_if(block.members, isAkin) == kItems / kGroups);
    }
  };
  Context context;
  solveInBlocks(context, x, transposed(x), 16, [](const Block&) { return 1.0; }, check).finish();
  CHECK(owners == Ints(kItems, 1));
}

TEST_CASE("a blend scored at several weights is the blend of each") {
  Random random(9);
  const Log log = randomSparse(40, 30, 0.3F, random);
  const SparseMatrix targets = randomSparse(40, 30, 0.2F, random);
  Context context;
  const std::vector parts = {trainEase(context, log, {3, 0, 30}).finish(),
                             trainWmf(context, log, {4, 3, 0.1F, 0.1F}).finish()};
  const Floats weights = {0.1F, 1, 8};
  const Floats found =
      ndcgByWeight(context, *makeBlend(parts, {1, 1}), log, targets, 5, weights).finish();
  for (int i = 0; i < sizeOf(weights); ++i) {
    const RecommenderPtr blend = makeBlend(parts, {1, weights[i]});
    CHECK(found[i] ==
          doctest::Approx(sum(ndcgOfModel(context, *blend, log, targets, 5).finish()) / 40));
  }
}

TEST_CASE("pruning keeps the weights of largest size, and breaks ties by order") {
  RowCollector rows(2, 5);
  rows.keepLargest(0, 3, Floats{1, -4, 1, 0, 2});
  rows.keepLargest(1, 4, Floats{0, 0, 3, 0, 0});
  CHECK(toDense(rows.join()).values == Floats{1, -4, 0, 0, 2, 0, 0, 3, 0, 0});
}

TEST_CASE("SLIM's weights meet the optimality conditions of its elastic net") {
  Random random(3);
  const SparseMatrix x = plantedGroups(200, 130, 3, 0.4F, 0.1F, random);
  Context context;
  const Matrix weights = weightsOf(trainSlim(context, x, {20, 0.5F, 130}).finish());
  const Matrix gram = gramOf(x);
  const Matrix fitted = plainProduct(gram, weights);
  float worst = 0;
  for (int i = 0; i < x.columns; ++i) {
    CHECK(weights(i, i) == 0);
    for (int j = 0; j < x.columns; ++j) {
      const float slope = gram(i, j) - fitted(i, j) - 20 * weights(i, j) - 0.5F;
      if (i != j) worst = std::max(worst, weights(i, j) > 0 ? std::abs(slope) : slope);
    }
  }
  CHECK(std::ranges::min(weights.values) == 0);
  CHECK(worst < 0.05F);
}

/// The normal equations of `RowObjective`, written out over every cell.
Floats plainRow(const Matrix& others, SparseRow entries, RowObjective objective, Floats prior) {
  const int size = others.columns;
  const float ridge = objective.ridgeFor(entries.size());
  Floats weights(others.rows);
  addScaled(weights, 1, entries);
  Matrix system(size, size);
  scale(prior, ridge);
  for (int other = 0; other < others.rows; ++other) {
    const float confidence = objective.unobserved + objective.observed * weights[other];
    for (int k = 0; k < size; ++k)
      addScaled(system.row(k), confidence * others(other, k), others.row(other));
    if (weights[other] > 0) addScaled(prior, confidence, others.row(other));
  }
  for (int k = 0; k < size; ++k) system(k, k) += ridge;
  return plainSolve(system, prior);
}

TEST_CASE("an epoch of alternating least squares matches dense solves, with a prior") {
  Random random(4);
  const SparseMatrix x = randomSparse(30, 20, 0.5F, random, 3);
  const Matrix prior = randomMatrix(20, 6, random);
  const Alternation settings{{0.1F, 1, 0.5F, 0.02F}, {0.1F, 1, 2, 0}, 1, &prior, nullptr, 12};
  Context context;
  const Factors found = alternate(context, x, {{}, prior}, settings).finish();
  for (int user = 0; user < x.rows; ++user) {
    const Floats expected = plainRow(prior, x.row(user), settings.users, Floats(6));
    CHECK(largestDifference(found.users.row(user), expected) < 1e-3F);
  }
  const SparseMatrix byItem = transposed(x);
  for (int item = 0; item < x.columns; ++item) {
    const Floats own(prior.row(item).begin(), prior.row(item).end());
    const Floats expected = plainRow(found.users, byItem.row(item), settings.items, own);
    CHECK(largestDifference(found.items.row(item), expected) < 1e-3F);
  }
}

TEST_CASE("WMF with the plain ridge ends at a minimum of Hu's objective") {
  // Σ c · (p − u·v)² + λ · (|u|² + |v|²), with c = 1 + α · r. Ours is that over α.
  constexpr float kAlpha = 5;
  constexpr float kLambda = 4;
  Random random(6);
  const SparseMatrix x = plantedGroups(30, 18, 3, 0.7F, 0.1F, random);
  Context context;
  const RecommenderPtr model =
      trainWmf(context, x, {3, 200, kLambda / kAlpha, 1 / kAlpha, Ridge::kPlain}).finish();
  const Matrix items = model->tensors().matrix("items");
  const RowObjective hu{1, kAlpha, kLambda, 0};
  Matrix users(x.rows, 3);
  for (int user = 0; user < x.rows; ++user) {
    std::ranges::copy(plainRow(items, x.row(user), hu, Floats(3)), users.row(user).begin());
    CHECK(largestDifference(users.row(user),
                            dynamic_cast<FactorModel&>(*model).userOf(x.row(user))) < 1e-4F);
  }
  const SparseMatrix byItem = transposed(x);
  for (int item = 0; item < x.columns; ++item) {
    CHECK(largestDifference(items.row(item), plainRow(users, byItem.row(item), hu, Floats(3))) <
          5e-3F);
  }
}

TEST_CASE("a history is folded in exactly, and a blend's contributions add up to its score") {
  Random random(5);
  const SparseMatrix x = randomSparse(30, 20, 0.4F, random, 3);
  const Matrix items = randomMatrix(20, 7, random);
  const RowObjective objective{1, 4, 0, 0.1F};
  Context context;
  const RecommenderPtr factors = FactorModel::make(context, items, objective, {true}).finish();
  const Floats user = dynamic_cast<FactorModel&>(*factors).userOf(x.row(0));
  CHECK(largestDifference(user, plainRow(items, x.row(0), objective, Floats(7))) < 1e-4F);

  const RecommenderPtr ease = trainEase(context, x, {3, 0, 20, true}).finish();
  const RecommenderPtr blend = makeBlend({factors, ease}, {1, 0.5F});
  Floats scores(20);
  blend->score(x.row(0), scores);
  for (int item = 0; item < 20; ++item) {
    CHECK(sum(blend->contributions(x.row(0), item)) == doctest::Approx(scores[item]).epsilon(1e-4));
  }
}

}  // namespace
}  // namespace shelfwise::testing
