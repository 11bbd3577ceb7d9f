#include "clustering/seeds.h"

#include <algorithm>
#include <utility>

#include "clustering/groups.h"
#include "clustering/k_means.h"
#include "core/error.h"
#include "kernels/tf_idf.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// A list takes a cluster that holds this share of its terms' weight.
constexpr float kLeastShare = 0.4F;
constexpr int kPasses = 4;

/// Points × lists: the tf-idf of a list's terms. A passing mention in a long text pulls little.
SparseMatrix pullsOf(const SparseMatrix& counts, const Ints& listOfTerm, int lists) {
  const SparseMatrix weights = tfIdf(counts, inverseDocumentFrequencies(counts));
  Ints rows;
  Ints columns;
  Floats values;
  for (int row = 0; row < weights.rows; ++row) {
    for (int at = weights.offsets[row]; at < weights.offsets[row + 1]; ++at) {
      if (listOfTerm[weights.indices[at]] < 0) continue;
      rows.push_back(row);
      columns.push_back(listOfTerm[weights.indices[at]]);
      values.push_back(weights.values[at]);
    }
  }
  return fromEntries(weights.rows, lists, rows, columns, values);
}

/// Each cluster's list, or −1.
Ints matchLists(const SparseMatrix& pulls, const Ints& clusters, int count) {
  Matrix held(pulls.columns, count);
  for (int row = 0; row < pulls.rows; ++row) {
    if (clusters[row] >= 0) Rows(pulls).addToColumn(held, clusters[row], 1, row);
  }
  Floats best;
  for (int list = 0; list < held.rows; ++list) best.push_back(maximum(held.row(list)));
  Ints listOf(count, -1);
  for (const int list : topK(best, held.rows)) {
    int& taken = listOf[largestAt(held.row(list))];
    if (taken < 0 && best[list] > kLeastShare * sum(held.row(list))) taken = list;
  }
  return listOf;
}

}  // namespace

int unmatchedSeeds(const SparseMatrix& counts, const Ints& listOfTerm, int lists,
                   const Ints& clusters, int count) {
  const SparseMatrix pulls = pullsOf(counts, listOfTerm, lists);
  const Ints listOf = matchLists(pulls, clusters, count);
  return sizeOf(usedColumns(pulls)) - count + static_cast<int>(std::ranges::count(listOf, -1));
}

Task<Ints> followSeeds(Context& context, const Points& points, const SparseMatrix& counts,
                       const Ints& listOfTerm, int lists, Ints clusters, int count) {
  require(lists <= count && counts.rows == points.size() && sizeOf(listOfTerm) == counts.columns,
          "seeds have clusters and terms");
  const SparseMatrix pulls = pullsOf(counts, listOfTerm, lists);
  const Ints holders = columnCounts(pulls);
  Ints numbers = matchLists(pulls, clusters, count);

  // The clusters that no list took are numbered on from the lists, the most distinct first.
  const GroupLinks links = co_await GroupLinks::of(context, points, clusters, count);
  const Floats sizes = sizesOf(points, clusters, count);
  Floats distinct(count);
  for (int a = 0; a < count; ++a) {
    if (sizes[a] == 0) distinct[a] = -2;
    for (int b = 0; b < count && sizes[a] > 0; ++b) {
      if (sizes[b] > sizes[a]) distinct[a] = std::min(distinct[a], -links.cosine(a, b));
    }
  }
  Ints isFresh(count);
  Ints free;
  for (int c = lists; c < count; ++c) free.push_back(c);
  for (int list = 0; list < lists; ++list) {
    if (std::ranges::find(numbers, list) != numbers.end()) continue;
    if (holders[list] == 0) free.push_back(list);
    isFresh[list] = int{holders[list] > 0};
  }
  int next = 0;
  for (const int cluster : topK(distinct, count)) {
    if (numbers[cluster] < 0 && next < sizeOf(free)) numbers[cluster] = free[next++];
  }
  for (int row = 0; row < points.size(); ++row) {
    const SparseRow own = pulls.row(row);
    const int list = own.empty() ? -1 : own.indices[largestAt(own.values)];
    clusters[row] = list >= 0 && isFresh[list] != 0 ? list : numbers[clusters[row]];
  }

  for (int pass = 0; pass < kPasses; ++pass) {
    const GroupSums sums(points, clusters, count, unevenRuleFor(points));
    Ints wanted = clusters;
    const auto choose = [&](int begin, int end, int /*thread*/) {
      Matrix scores = sums.scores(begin, end, clusters);
      for (int row = begin; row < end; ++row) {
        addScaled(scores.row(row - begin), 1, pulls.row(row));
        const int from = clusters[row];
        // The members of a cluster that gave way must not take over the new one.
        for (int list = 0; list < lists && from < 0; ++list) {
          if (isFresh[list] != 0) scores(row - begin, list) = -1;
        }
        const int to = largestAt(scores.row(row - begin).first(count));
        const bool isFree = from < 0 || isFresh[from] != 0 || isFresh[to] != 0;
        if (isFree || (to < lists && !pulls.row(row).empty())) wanted[row] = to;
      }
    };
    co_await context.forRanges(points.size(), points.rows().work(count), choose);
    clusters = std::move(wanted);
  }
  co_return clusters;
}

}  // namespace shelfwise
