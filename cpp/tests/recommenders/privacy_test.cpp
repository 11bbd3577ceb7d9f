#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "factorization/lanczos.h"
#include "kernels/vector.h"
#include "recommenders/private/accounting.h"
#include "recommenders/private/private_model.h"
#include "recommenders/private/releases.h"
#include "tests/support/matrices.h"

namespace shelfwise::testing {
namespace {

/// Seeded, so that the tests repeat.
struct SeededBits {
  mutable Random random{7};
  void operator()(std::span<std::uint64_t> words) const {
    for (std::uint64_t& word : words) word = random.bits();
  }
};

TEST_CASE("the accounting gives the published noise of the analytic Gaussian mechanism") {
  // σ for a sensitivity of 1.
  CHECK(1 / gaussianMu(1, 1e-5) == doctest::Approx(3.7306).epsilon(1e-4));
  CHECK(1 / gaussianMu(1, 1e-6) == doctest::Approx(4.2247).epsilon(1e-4));
  // The classical bound of Dwork and Roth is looser.
  CHECK(1 / gaussianMu(0.1, 1e-8) < std::sqrt(2 * std::log(1.25 / 1e-8)) / 0.1);
}

TEST_CASE("δ matches the hockey-stick divergence, integrated plainly") {
  for (const double epsilon : {0.01, 1.0, 8.0, 1e9}) {
    const double mu = gaussianMu(epsilon, 1e-5);
    double delta = 0;
    for (int step = -40'000; step < 40'000; ++step) {
      const double x = step * 1e-3;
      const double excess =
          std::exp(-(x - mu) * (x - mu) / 2) - std::exp(std::min(epsilon, 100.0) - x * x / 2);
      delta += std::max(excess, 0.0) * 1e-3 / std::sqrt(2 * std::numbers::pi);
    }
    CHECK(delta / 1e-5 == doctest::Approx(1).epsilon(1e-3));
  }
}

TEST_CASE("the sampler draws the discrete Gaussian") {
  constexpr int kDraws = 100'000;
  const SeededBits bits;
  DiscreteGaussian small(bits, 3);
  std::map<std::int64_t, int> seen;
  for (int i = 0; i < kDraws; ++i) ++seen[small.draw()];
  double chiSquared = 0;
  for (int y = -10; y <= 10; ++y) {
    const double expected = kDraws * std::exp(-y * y / 18.0) / std::sqrt(18 * std::numbers::pi);
    chiSquared += (seen[y] - expected) * (seen[y] - expected) / expected;
  }
  CHECK(chiSquared < 45);  // The 99.8th percentile at 21 degrees of freedom.

  Context context;
  const auto secure = [](std::span<std::uint64_t> words) { fillSecurely(words); };
  const Floats noise = addNoise(context, Sums(kDraws), secure).finish();
  CHECK(std::abs(sum(noise) / kDraws) < 0.025);
  CHECK(dot(noise, noise) / kDraws == doctest::Approx(1).epsilon(0.02));
}

double distance(const Sums& a, const Sums& b) {
  double squares = 0;
  for (int at = 0; at < sizeOf(a); ++at) squares += std::pow(static_cast<double>(a[at] - b[at]), 2);
  return std::sqrt(squares);
}

TEST_CASE("one more user moves either sum by at most its length, and by nearly that") {
  constexpr int kItems = 60;
  Random random(1);
  Context context;
  for (int round = 0; round < 200; ++round) {
    const SparseMatrix log = randomSparse(round % 9, kItems, 0.2F, random, 3);
    // From one row up to every item many times over, with huge weights.
    Ints items(1 + round * round / 40);
    for (int& item : items) item = random.below(kItems);
    SparseMatrix more = log;
    more.appendRow(
        fromEntries(1, kItems, Ints(items.size()), items, Floats(items.size(), 1e9F)).row(0));
    Ints members = sequence(kItems);
    std::erase_if(members, [&](int /*item*/) { return random.below(4) == 0; });
    Floats weights(members.size());
    for (float& weight : weights) weight = std::exp(-6 * random.uniform());

    const double length = lengthFor(std::exp(4 * random.uniform() - 2));
    const double byCounts = distance(sumCounts(context, log, length).finish(),
                                     sumCounts(context, more, length).finish());
    const double byPairs = distance(sumPairs(context, log, members, weights, length).finish(),
                                    sumPairs(context, more, members, weights, length).finish());
    CHECK(std::max(byCounts, byPairs) <= length);
    CHECK(byCounts > 0.999 * length);
    if (selectColumns(more, members).row(log.rows).size() > 1) CHECK(byPairs > 0.999 * length);
  }
}

constexpr int kAuditItems = 16;
constexpr double kAuditDelta = 1e-3;

/// A lower bound on ε, at about 99.9% confidence, from how often `evidenceOf(log)` is above a
/// threshold with and without a planted user who has every item.
double auditedEpsilon(FunctionRef<double(const SparseMatrix&)> evidenceOf) {
  constexpr int kTrainings = 500;
  Random random(2);
  const SparseMatrix without = plantedGroups(300, kAuditItems, 2, 0.7F, 0.05F, random);
  SparseMatrix with = without;
  with.appendRow({sequence(kAuditItems), Floats(kAuditItems, 1)});
  const auto meanOf = [&](const SparseMatrix& log, FunctionRef<double(double)> measure, int count) {
    double total = 0;
    for (int i = 0; i < count; ++i) total += measure(evidenceOf(log));
    return total / count;
  };
  // The threshold comes from trainings of its own.
  const auto itself = [](double evidence) { return evidence; };
  const double threshold = (meanOf(without, itself, 50) + meanOf(with, itself, 50)) / 2;
  const auto isAbove = [&](double evidence) { return evidence > threshold ? 1.0 : 0.0; };
  const double slack = std::sqrt(std::log(2000) / (2 * kTrainings));  // Hoeffding's bound.
  const double hits = meanOf(with, isAbove, kTrainings) - slack;
  const double falseAlarms = meanOf(without, isAbove, kTrainings) + slack;
  return std::log(std::max(hits - kAuditDelta, 1e-9) / falseAlarms);
}

TEST_CASE(
    "an audit finds no more than the stated ε, and catches too little noise and no clipping") {
  constexpr double kEpsilon = 1;
  const SeededBits bits;
  Context context;
  const auto trainedAt = [&](double epsilon) {
    return auditedEpsilon([&](const SparseMatrix& log) {
      return sum(trainPrivate(context, log, epsilon, kAuditDelta, bits).finish().counts);
    });
  };
  CHECK(trainedAt(kEpsilon) < kEpsilon);
  CHECK(trainedAt(100) > kEpsilon);

  // The pairs take most of the budget, so their release is audited too.
  const double length = lengthFor(gaussianMu(kEpsilon, kAuditDelta));
  const auto releasedWith = [&](double ownLength, bool clips) {
    return auditedEpsilon([&](const SparseMatrix& log) {
      Sums sums =
          sumPairs(context, log, sequence(kAuditItems), Floats(kAuditItems, 1), ownLength).finish();
      if (!clips) {
        std::int64_t pairs = 0;
        for (int user = 0; user < log.rows; ++user)
          pairs += log.row(user).size() * (log.row(user).size() - 1) / 2;
        std::ranges::fill(sums, static_cast<std::int64_t>(ownLength) * pairs / sizeOf(sums));
      }
      return sum(addNoise(context, sums, bits).finish());
    });
  };
  CHECK(releasedWith(length, true) < kEpsilon);
  CHECK(releasedWith(10 * length, true) > kEpsilon);
  CHECK(releasedWith(length, false) > kEpsilon);
}

TEST_CASE("Lanczos' eigenvalues match a full decomposition, also of a matrix of low rank") {
  Random random(3);
  for (const int rank : {3, 150}) {
    const Matrix half = randomMatrix(150, rank, random);
    const Matrix matrix = plainProduct(half, transposed(half));
    Context context;
    const Eigenpairs found = largestEigenpairs(context, matrix, 4).finish();
    const Eigenpairs expected = symmetricEigen(matrix);
    for (int k = 0; k < 3; ++k) {
      CHECK(found.values[k] == doctest::Approx(expected.values[k]).epsilon(1e-4));
      CHECK(std::abs(dot(transposed(found.vectors).row(k), transposed(expected.vectors).row(k))) >
            0.999F);
    }
  }
}

}  // namespace
}  // namespace shelfwise::testing
