#include "clustering/agglomerate.h"

#include <algorithm>
#include <vector>

#include "clustering/groups.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

Task<Merges> link(Context& context, Rows rows, const Floats& weights, Linkage linkage) {
  if (linkage == Linkage::kWard && rows.sparse == nullptr) {
    return linkWardByMeans(context, *rows.dense, weights);
  }
  return linkByMatrix(context, rows, weights, linkage);
}

void append(Merges& all, const Merges& some, const Ints& rows, float least) {
  for (int step = 0; step < sizeOf(some.heights); ++step) {
    all.add(rows[some.first[step]], rows[some.second[step]], std::max(some.heights[step], least));
  }
}

}  // namespace

Task<Merges> agglomerate(Context& context, const Points& points, Linkage linkage) {
  return link(context, points.rows(), points.weights, linkage);
}

Task<Merges> agglomerateWithin(Context& context, const Points& points, Linkage linkage,
                               const Ints& clusters, int count) {
  const Floats sizes = sizesOf(points, clusters, count);
  std::vector<Ints> members(count);
  Matrix means(count, points.rows().width);
  for (int row = 0; row < points.size(); ++row) {
    members.at(clusters[row]).push_back(row);
    points.rows().addTo(means.row(clusters[row]), points.weights[row] / sizes[clusters[row]], row);
  }
  Merges all;
  Ints firsts;
  for (const Ints& rows : members) {
    firsts.push_back(rows.at(0));
    const Points some = points.select(rows);
    const Merges within = co_await agglomerate(context, some, linkage);
    append(all, within, rows, 0);
  }
  const Merges between = co_await link(context, means, sizes, linkage);
  append(all, between, firsts, 1.001F * std::max(maximum(all.heights), 1e-6F));
  co_return all;
}

}  // namespace shelfwise
