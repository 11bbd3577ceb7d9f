#include "clustering/pipelines.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "clustering/information.h"
#include "clustering/k_means.h"
#include "core/error.h"
#include "factorization/truncated_svd.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr int kKMeansPasses = 50;
constexpr int kRefiningPasses = 20;

/// A row that the directions miss altogether gets the first of them, as k-means needs a unit row.
void toUnitRows(Matrix& rows) {
  for (int i = 0; i < rows.rows; ++i) {
    if (normalize(rows.row(i)) == 0) rows(i, 0) = 1;
  }
}

Matrix leadingDirections(const Matrix& rows, int count) {
  Matrix leading(rows.rows, count);
  for (int i = 0; i < rows.rows; ++i) {
    std::ranges::copy(rows.row(i).first(count), leading.row(i).begin());
  }
  toUnitRows(leading);
  return leading;
}

/// Each row names its cluster in every partition, so the cosine of two rows is their agreement.
SparseMatrix votesOf(const std::vector<Ints>& partitions, int clusters) {
  SparseMatrix votes(sizeOf(partitions) * clusters);
  const float value = 1 / std::sqrt(static_cast<float>(partitions.size()));
  for (int row = 0; row < sizeOf(partitions.front()); ++row) {
    for (int run = 0; run < sizeOf(partitions); ++run) {
      votes.append(run * clusters + partitions[run][row], value);
    }
    votes.endRow();
  }
  return votes;
}

}  // namespace

Task<Points> reduce(Context& context, const Points& points, int dimensions) {
  const Rows rows = points.rows();
  if (rows.dense != nullptr && rows.width <= dimensions) co_return points;
  TruncatedSvd svd = co_await truncatedSvd(context, rows, dimensions, "reducing");
  toUnitRows(svd.documents);
  Points reduced;
  reduced.vectors = std::move(svd.documents);
  reduced.weights = points.weights;
  co_return reduced;
}

Task<Ints> clusterByKMeans(Context& context, const Points& points, int clusters, int restarts,
                           int iterations) {
  const KMeansOptions options{clusters, restarts, iterations, 0, "clustering"};
  KMeansResult result = co_await kMeans(context, points.rows(), points.weights, options);
  co_return std::move(result.assignments);
}

Task<Merges> agglomerate(Context& context, const Points& points, Linkage linkage) {
  const Rows rows = points.rows();
  if (linkage == Linkage::kWard && rows.dense != nullptr) {
    return linkWardByMeans(context, *rows.dense, points.weights);
  }
  return linkByMatrix(context, rows, points.weights, linkage);
}

Task<Ints> clusterByConsensus(Context& context, const Points& points, const Points& reduced,
                              int clusters, int runs) {
  const SparseMatrix* terms = points.rows().sparse;
  const Matrix* directions = reduced.rows().dense;
  require(terms != nullptr && directions != nullptr && runs > 0, "terms and directions are given");
  const Floats& weights = points.weights;
  const double most = directions->columns;
  const double least = std::min(most, 2.0 * clusters);

  std::vector<Ints> partitions;
  for (int run = 0; run < runs; ++run) {
    context.report("clustering", run, runs + 1);
    // No one number of directions suits every corpus, so the runs spread over them.
    const double count = most * std::pow(least / most, 1.0 * run / runs);
    const Matrix rows = leadingDirections(*directions, static_cast<int>(std::lround(count)));
    const KMeansOptions options{clusters, 1, kKMeansPasses, run};
    KMeansResult start = co_await kMeans(context, rows, weights, options);
    co_await refineByInformation(context, *terms, weights, start.assignments, clusters,
                                 kRefiningPasses);
    partitions.push_back(std::move(start.assignments));
  }

  const SparseMatrix votes = votesOf(partitions, clusters);
  const KMeansOptions options{clusters, 10, kKMeansPasses};
  KMeansResult consensus = co_await kMeans(context, votes, weights, options);
  co_await refineByInformation(context, *terms, weights, consensus.assignments, clusters,
                               kRefiningPasses);
  context.report("clustering", runs + 1, runs + 1);
  co_return std::move(consensus.assignments);
}

}  // namespace shelfwise
