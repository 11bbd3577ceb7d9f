#include "recommenders/private/releases.h"

#include <algorithm>
#include <cmath>

namespace shelfwise {
namespace {

/// Far more than the rounding error of the doubles below.
constexpr double kMargin = 1 - 1e-9;

}  // namespace

Task<Sums> sumCounts(Context& context, const SparseMatrix& log, double length) {
  Sums sums(log.columns + 1);
  const double itemShare = std::sqrt(1 - kUserShare * kUserShare);
  for (int user = 0; user < log.rows; ++user) {
    const SparseRow row = log.row(user);
    if (row.empty()) continue;
    const auto each =
        static_cast<std::int64_t>(kMargin * length * itemShare / std::sqrt(row.size()));
    for (const int item : row.indices) sums[item] += each;
    sums.back() += static_cast<std::int64_t>(kMargin * length * kUserShare);
    co_await context.spend(kScalarWork * row.size());
  }
  co_return sums;
}

Task<Sums> sumPairs(Context& context, const SparseMatrix& log, const Ints& members,
                    const Floats& weights, double length) {
  const SparseMatrix rows = selectColumns(log, members);
  std::vector<double> scales(rows.rows);
  double pairs = 0;
  for (int user = 0; user < rows.rows; ++user) {
    double squares = 0;
    double products = 0;
    for (const int member : rows.row(user).indices) {
      const double square = 1.0 * weights[member] * weights[member];
      products += square * squares;
      squares += square;
    }
    scales[user] = products > 0 ? kMargin * length / std::sqrt(products) : 0;
    pairs += 0.5 * rows.row(user).size() * rows.row(user).size();
  }

  const int size = sizeOf(members);
  const SparseMatrix byMember = transposed(rows);
  co_await context.spend(4 * kScalarWork * log.entries());
  Sums sums(cellCount(size, std::max(size - 1, 0)) / 2);
  const auto sumRows = [&](int begin, int end, int /*thread*/) {
    for (int i = begin; i < end; ++i) {
      const int beforeRow = i * (2 * size - i - 1) / 2 - (i + 1);
      for (const int user : byMember.row(i).indices) {
        const auto items = rows.row(user).indices;
        const double scale = scales[user] * weights[i];
        for (auto j = std::ranges::upper_bound(items, i); j != items.end(); ++j) {
          sums[beforeRow + *j] += static_cast<std::int64_t>(scale * weights[*j]);
        }
      }
    }
  };
  co_await context.forRanges(
      size, kScalarWork * (pairs + 20.0 * rows.entries()) / std::max(size, 1), sumRows);
  co_return sums;
}

double lengthFor(double mu) { return mu * (DiscreteGaussian::kUsualSigma - 1); }

Task<Floats> addNoise(Context& context, Sums sums, BitSource source) {
  constexpr double kDrawWork = 200 * kScalarWork;
  DiscreteGaussian noise(source);
  Floats noisy(sums.size());
  for (int at = 0; at < sizeOf(sums); ++at) {
    noisy[at] = static_cast<float>(sums[at] + noise.draw()) / DiscreteGaussian::kUsualSigma;
    co_await context.spend(kDrawWork);
  }
  co_return noisy;
}

}  // namespace shelfwise
