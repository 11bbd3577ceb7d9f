#include "recommenders/private/private_model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "factorization/lanczos.h"
#include "kernels/vector.h"
#include "recommenders/linear/factor_model.h"
#include "recommenders/private/accounting.h"
#include "recommenders/private/releases.h"

namespace shelfwise {
namespace {

/// Of μ². The pairs get the rest.
constexpr double kCountShare = 0.1;
constexpr int kMostMembers = 2000;
constexpr int kMostFactors = 64;
constexpr float kPopularityDamping = 0.15F;
/// So large that a history's vector is about the sum of its items'.
constexpr float kRidge = 10;

/// `counts` are in units of their noise. The r-th most popular item joins if noise alone would not
/// put it there, and if it outweighs the noise of r members' pairs, which grows as √r.
Ints chooseMembers(const Floats& counts) {
  constexpr double kWorthPerRoot = 0.23;
  Ints members = topK(counts, kMostMembers);
  while (!members.empty()) {
    const double rank = sizeOf(members);
    const double byChance = 1 + std::sqrt(2 * std::log(sizeOf(counts) / rank));
    if (counts[members.back()] >= std::max(byChance, kWorthPerRoot * std::sqrt(rank))) break;
    members.pop_back();
  }
  std::ranges::sort(members);
  return members;
}

Matrix symmetricOf(const Floats& pairs, int size) {
  Matrix matrix(size, size);
  for (int i = 0, at = 0; i < size; ++i) {
    for (int j = i + 1; j < size; ++j) matrix(i, j) = matrix(j, i) = pairs[at++];
  }
  return matrix;
}

/// Unit noise has eigenvalues up to 2√n. A true one θ shows as θ + n/θ, with a vector whose squared
/// cosine to the true one is 1 − n/θ² (Benaych-Georges and Nadakuditi, 2011). That is its weight.
Matrix denoised(const Eigenpairs& pairs) {
  const auto size = static_cast<float>(pairs.vectors.rows);
  // The largest of the noise's own strays past that edge by about n^−⅙.
  const float edge = 2 * std::sqrt(size) + std::pow(size, -1.0F / 6);
  const auto rank = std::ranges::count_if(pairs.values, [&](float value) { return value > edge; });
  Matrix factors(pairs.vectors.rows, static_cast<int>(rank));
  for (int k = 0; k < factors.columns; ++k) {
    const float seen = pairs.values[k];
    const float real = (seen + std::sqrt(seen * seen - 4 * size)) / 2;
    const float weight = std::sqrt(1 - size / (real * real));
    for (int i = 0; i < factors.rows; ++i) factors(i, k) = weight * pairs.vectors(i, k);
  }
  return factors;
}

}  // namespace

Task<PrivateModel> trainPrivate(Context& context, const SparseMatrix& log, double epsilon,
                                double delta, BitSource source) {
  const double mu = gaussianMu(epsilon, delta);
  const double countMu = mu * std::sqrt(kCountShare);
  const double pairMu = mu * std::sqrt(1 - kCountShare);
  PrivateModel model;

  context.report("releasing", 0, 3);
  Sums sums = co_await sumCounts(context, log, lengthFor(countMu));
  model.counts = co_await addNoise(context, std::move(sums), source);
  const auto unit = static_cast<float>(1 / std::max(countMu, 1e-6));
  model.users = std::max(model.counts.back() * unit / static_cast<float>(kUserShare), 0.0F);
  model.counts.pop_back();
  model.members = chooseMembers(model.counts);
  Floats weights;
  for (const int member : model.members)
    weights.push_back(std::pow(model.counts[member], -kPopularityDamping));
  for (float& count : model.counts) count = std::max(count * unit, 0.0F);

  context.report("releasing", 1, 3);
  sums = co_await sumPairs(context, log, model.members, weights, lengthFor(pairMu));
  const Floats pairs = co_await addNoise(context, std::move(sums), source);

  context.report("releasing", 2, 3);
  const Matrix gram = symmetricOf(pairs, sizeOf(model.members));
  Matrix factors = denoised(co_await largestEigenpairs(context, gram, kMostFactors));
  // The first is popularity, which the counts give for every item.
  if (factors.columns > 1) {
    model.factors = co_await FactorModel::make(context, std::move(factors), {0, 1, kRidge, 0}, {});
  }
  context.report("releasing", 3, 3);
  co_return model;
}

}  // namespace shelfwise
