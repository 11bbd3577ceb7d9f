#include <doctest/doctest.h>

#include <numbers>
#include <set>
#include <tuple>

#include "clustering/centres.h"
#include "clustering/cluster_count.h"
#include "clustering/consensus.h"
#include "clustering/distinctive_terms.h"
#include "clustering/information.h"
#include "clustering/new_groups.h"
#include "clustering/seeds.h"
#include "kernels/exponential.h"
#include "kernels/vector.h"
#include "tests/support/matrices.h"

namespace shelfwise::testing {
namespace {

Documents documentsOf(const SparseMatrix& counts) {
  return {counts, -1, Ints(counts.rows), Matrix(counts.rows, 0)};
}

DistinctPoints pointsOf(const SparseMatrix& counts) {
  return {documentsOf(counts), sequence(counts.rows), true, 0};
}

Ints inTurn(int rows, int groups) {
  Ints result = sequence(rows);
  for (int& group : result) group %= groups;
  return result;
}

/// The mean product of the rows of two groups, less that of a row with itself and with `left` out.
double meanProduct(const Matrix& rows, const Ints& groups, int a, int b, int left = -1) {
  double total = a == b ? 1 : 0;
  double pairs = total;
  for (int i = 0; i < rows.rows; ++i) {
    for (int j = 0; j < rows.rows; ++j) {
      if (groups[i] != a || groups[j] != b || i == j || i == left || j == left) continue;
      total += dot(rows.row(i), rows.row(j));
      ++pairs;
    }
  }
  return total / pairs;
}

TEST_CASE("log4 and roughLog4 match the logarithm") {
  for (int step = 0; step < 600; ++step) {
    const auto x = static_cast<float>(1e-12 * std::pow(1.09, step));
    CHECK(std::abs(log4(splat(x))[0] - std::log(double{x})) < 8e-6);
    CHECK(std::abs(roughLog4(splat(x))[0] - std::log(double{x})) < 0.006);
  }
}

TEST_CASE("a document's gain is close to the exact change in information") {
  Random random(1);
  const SparseMatrix rows = plantedGroups(40, 30, 2, 0.5F, 0.1F, random);
  Matrix shares = toDense(rows);
  for (int i = 0; i < 40; ++i) scale(shares.row(i), 1 / sum(shares.row(i)));
  const auto information = [&](int cluster, int first) {
    Floats sums(shares.row(0).begin(), shares.row(0).end());
    scale(sums, first == 0 ? 1 : 0);
    for (int i = 2 + cluster; i < 40; i += 2) addScaled(sums, 1, shares.row(i));
    double total = 0;
    for (const float n : sums) total += n > 0 ? n * std::log(double{n} / sum(sums)) : 0;
    return total;
  };
  TermProfiles profiles(Matrix(30, 2), {});
  for (int i = 0; i < 40; ++i) {
    if (i != 1) profiles.add(rows.row(i), i % 2, 1);
  }
  Floats gains(profiles.width());
  profiles.gains(rows.row(0), 0, 1, gains);
  for (const int cluster : {0, 1}) {
    CHECK(std::abs(gains[cluster] - (information(cluster, 0) - information(cluster, 1))) < 0.06);
  }
}

TEST_CASE("modularity matches a worked case: two triangles and a bridge") {
  Matrix links(2, 2, 1);
  links(0, 0) = links(1, 1) = 6;
  CHECK(modularity(links, 1) == doctest::Approx(5.0 / 14));
}

TEST_CASE("a row's cosines to the centres match those from all pairs, also after a move") {
  Random random(3);
  const DistinctPoints points = pointsOf(plantedGroups(30, 40, 3, 0.5F, 0.2F, random));
  const Matrix rows = toDense(points.terms);
  Ints groups = inTurn(30, 3);
  GroupSums sums(points, groups, 3);
  sums.add(4, 1, -1);
  sums.add(4, groups[4] = 2, 1);
  const Matrix scores = sums.scores(0, 1, groups);
  for (int group = 0; group < 3; ++group) {
    double total = 0;
    double members = 0;
    for (int j = 1; j < 30; ++j) {
      if (groups[j] != group) continue;
      total += dot(rows.row(0), rows.row(j));
      ++members;
    }
    const double length = std::sqrt(meanProduct(rows, groups, group, group, 0));
    CHECK(scores(0, group) == doctest::Approx(total / members / length).epsilon(1e-4));
  }
}

TEST_CASE("parts are joined as plain average linkage joins them") {
  Random random(4);
  Context context;
  const DistinctPoints points = pointsOf(plantedGroups(96, 60, 1, 0.2F, 0, random));
  const Matrix rows = toDense(points.terms);
  Ints plain = inTurn(96, 12);
  Ints found = plain;
  CHECK(GroupLinks::of(context, points, found, 12).finish().merge(found, 4) == 4);
  for (int count = 12; count > 4; count = renumber(plain)) {
    std::set<std::tuple<double, int, int>> pairs;
    for (int a = 0; a < count; ++a) {
      for (int b = 0; b < a; ++b) pairs.emplace(-meanProduct(rows, plain, a, b), a, b);
    }
    std::ranges::replace(plain, std::get<1>(*pairs.begin()), std::get<2>(*pairs.begin()));
  }
  for (int i = 0; i < 12; ++i) {
    for (int j = 0; j < i; ++j) CHECK((found[i] == found[j]) == (plain[i] == plain[j]));
  }
}

TEST_CASE("a term's focus is the divergence of its clusters, as a share of their entropy") {
  const SparseMatrix sums = fromEntries(2, 2, {0, 1, 1}, {0, 0, 1}, {8, 5, 5});
  const Floats focus = focusOf(sums, {8, 10}, {20, 20});
  const double divergence = 0.9 * std::log(0.9 / 0.5) + 0.1 * std::log(0.1 / 0.5);
  CHECK(focus[0] == doctest::Approx(divergence / std::numbers::ln2 + 0.02));
  CHECK(focus[1] == doctest::Approx(0.02));
}

TEST_CASE("the default finds planted groups and their number, and places new rows") {
  Random random(2);
  Context context;
  const SparseMatrix counts = plantedGroups(150, 200, 5, 0.3F, 0.02F, random);
  const DistinctPoints points = pointsOf(counts);
  const Survey survey = Survey::of(context, points, 0).finish();
  CHECK(searchClusterCount(context, points, survey, 20).finish().best() == 5);
  const auto [found, rule] = clusterByConsensus(context, points, survey, 5, 4).finish();
  for (int i = 5; i < 150; ++i) CHECK(found[i] == found[i % 5]);

  const Centres centres = Centres(points.weighting, rule).with(points, found, 5);
  const Points fresh =
      points.weighting.apply(documentsOf(plantedGroups(20, 200, 5, 0.3F, 0.02F, random)));
  const Placement placed = centres.place(context, fresh, Ints(20, -1), sequence(5)).finish();
  for (int i = 0; i < 20; ++i) CHECK(placed.centres[i] == found[i % 5]);
  const Ints best = distinctiveTerms(counts, found, 5, 10, {})[found[3]].indices;
  for (const int term : best) CHECK(term % 5 == 3);
  CHECK(distinctiveTerms(counts, found, 5, 1, {best[0]})[found[3]].indices == Ints{best[1]});
}

TEST_CASE("a planted group that the centres lack is found among new rows, and no other") {
  Random random(5);
  Context context;
  const DistinctPoints points = pointsOf(plantedGroups(500, 200, 5, 0.3F, 0.01F, random));
  Ints known = inTurn(500, 5);
  std::ranges::replace(known, 4, -1);
  const Centres centres = Centres(points.weighting, Rule::kCosine).with(points, known, 4);
  const Points fresh =
      points.weighting.apply(documentsOf(plantedGroups(150, 200, 5, 0.3F, 0.01F, random)));
  const Ints groups = findNewGroups(context, centres, fresh, 150, 10).finish();
  for (int i = 0; i < 150; ++i) CHECK(groups[i] == (i % 5 == 4 ? 0 : -1));
}

TEST_CASE("seeds number the clusters that they are about, and part one that holds two of them") {
  Random random(6);
  Context context;
  const SparseMatrix counts = plantedGroups(120, 80, 4, 0.5F, 0.01F, random);
  Ints listOfTerm(80, -1);
  listOfTerm[3] = listOfTerm[7] = 0;
  listOfTerm[2] = listOfTerm[6] = 1;
  Ints clusters = inTurn(120, 4);
  std::ranges::replace(clusters, 3, 2);
  CHECK(unmatchedSeeds(counts, listOfTerm, 2, clusters, 3) == 1);
  const Ints found =
      followSeeds(context, pointsOf(counts), counts, listOfTerm, 2, clusters, 4).finish();
  for (int i = 0; i < 120; ++i) CHECK(found[i] == (i % 4 >= 2 ? 3 - i % 4 : found[i % 4]));
}

TEST_CASE("points join identical documents and copies, and leave out empty ones") {
  const Documents documents =
      documentsOf(fromEntries(5, 2, {0, 2, 3, 4}, {1, 0, 1, 1}, {1, 1, 1, 1}));
  const DistinctPoints points(documents, {0, 1, 2, 3, 2}, true, 0);
  CHECK(points.pointOf == Ints{0, -1, 1, 0, 1});
  CHECK(points.weights == Floats{2, 1});
}

}  // namespace
}  // namespace shelfwise::testing
