#include "clustering/cluster_count.h"

#include <algorithm>
#include <cmath>

#include "clustering/groups.h"
#include "clustering/information.h"
#include "clustering/k_means.h"
#include "kernels/gemm.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr std::uint64_t kStream = 0xC0C;
constexpr int kMostBroad = 60;
constexpr int kFirstParts = 300;
constexpr int kMostParts = 1200;
/// Parts whose centres have this cosine are of one tight group.
constexpr float kSameByTerms = 0.25F;
constexpr float kSameByVectors = 0.5F;
/// Tight groups win with this share of the best modularity, if they hold this share of the links.
constexpr double kMostOfModularity = 0.85;
constexpr double kLeastWithin = 0.45;
/// Among fewer points, the lead of the broad clusters is mostly chance, and this share is enough.
constexpr int kFewPoints = 60;
constexpr double kMostAmongFew = 0.6;
/// From this many on, their modularity is measured against chance, and tight groups must hold this
/// share of the links.
constexpr int kLeastShuffled = 15;
constexpr double kClearlyWithin = 0.7;
constexpr float kLeastGroup = 3;
/// The pairs of this many points are measured one by one, where there are vectors.
constexpr int kMostPaired = 2000;

/// More text can tell finer subjects apart, and in little text chance makes groups of its own.
double resolutionFor(const SparseMatrix& terms) {
  const double extra = std::min(0.65 * std::sqrt(terms.entries() / 1e6) - 0.05, 0.6);
  // Long documents all share much, so that their links differ less, and less is needed.
  const double shortness = std::min(60.0 * terms.rows / std::max(terms.entries(), 1), 1.0);
  return 1 + extra * std::sqrt(std::sqrt(shortness));
}

/// The points as a graph. Terms link them by their cosine. Half of the cosines of centred vectors
/// are above 0 by chance, so a link is their fourth power, which leaves the near neighbours.
class Graph {
 public:
  explicit Graph(const Points& points) : points_(points) {}

  Task<> measurePairs(Context& context) {
    if (!points_.hasVectors()) co_return;
    const int count = std::min(points_.size(), kMostPaired);
    const Points some = points_.select(sequence(count));
    pairs_ = Matrix(count, count);
    co_await multiply(context, pairs_, Operand(some.vectors), transpose(some.vectors));
    for (float& link : pairs_.values) link = link > 0 ? (link * link) * (link * link) : 0;
    for (int i = 0; i < count; ++i) pairs_(i, i) = 0;
  }

  /// The weight between each two groups.
  Task<Matrix> links(Context& context, const Ints& groups, int count) const {
    if (pairs_.rows == 0)
      co_return (co_await GroupLinks::of(context, points_, groups, count)).sums();
    Matrix toPoints(count, pairs_.rows);
    for (int i = 0; i < pairs_.rows; ++i) addScaled(toPoints.row(groups[i]), 1, pairs_.row(i));
    Matrix result(count, count);
    for (int a = 0; a < count; ++a) {
      for (int j = 0; j < pairs_.rows; ++j) result(a, groups[j]) += toPoints(a, j);
    }
    co_await context.spend(4.0 * pairs_.rows * pairs_.rows);
    co_return result;
  }

 private:
  const Points& points_;
  Matrix pairs_;
};

/// The scores rise slowly and unevenly where there are many subjects, so a dip does not end the
/// search.
bool isPastBest(const CountSearch& search) {
  const int size = sizeOf(search.scores);
  if (search.counts.back() >= 3 * search.best() + 8) return true;
  const float bar = 0.88F * maximum(search.scores);
  return size > 3 && bar > 0 && std::max(search.scores[size - 1], search.scores[size - 2]) < bar;
}

struct TightGroups {
  int count = 0;
  double modularity = 0;
  double within = 0;
};

/// A few documents are strays that happen to agree, and no group: more of them where groups are
/// large.
int countGroups(const Floats& sizes) {
  const Ints largest = topK(sizes, sizeOf(sizes));
  const auto countOf = [&](float least) {
    return static_cast<int>(
        std::ranges::count_if(sizes, [=](float size) { return size >= least; }));
  };
  const float median = sizes[largest[countOf(kLeastGroup) / 2]];
  return countOf(std::clamp(median / 5, kLeastGroup, 2 * kLeastGroup));
}

Task<TightGroups> findTightGroups(Context& context, const Survey& survey) {
  const bool hasVectors = survey.sample.hasVectors();
  const Points points = survey.head(hasVectors ? 4000 : 12'000, 100'000, 2);
  Graph graph(points);
  co_await graph.measurePairs(context);
  const float same = hasVectors ? kSameByVectors : kSameByTerms;
  for (int most = kFirstParts;; most *= 2) {
    const int parts = std::clamp(points.size() / 3, 1, most);
    const KMeansOptions options{parts, 1, 2};
    Ints groups = (co_await kMeans(context, points.rows(), points.weights, options)).assignments;
    co_await refineByCentres(context, points, groups, parts, 2, Rule::kCosine);
    const int count =
        (co_await GroupLinks::of(context, points, groups, parts)).merge(groups, 1, same);
    co_await refineByCentres(context, points, groups, count, 2, unevenRuleFor(points));
    const Matrix links = co_await graph.links(context, groups, count);
    TightGroups found{0, modularity(links, 1), modularity(links, 0)};
    found.count = countGroups(sizesOf(points, groups, count));
    // Where few parts were joined, there may be more groups than parts.
    const bool wantsParts = found.within >= kLeastWithin && 3 * found.count > 2 * most;
    if (!wantsParts || most >= kMostParts) co_return found;
  }
}

/// Each number at first, and then steps of about a quarter.
Ints broadCounts(int most) {
  Ints counts;
  for (int count = 2; count < most; count += std::max(count / 4, 1)) counts.push_back(count);
  counts.push_back(most);
  return counts;
}

/// `points` are the first of the survey's.
Task<Ints> clusterQuickly(Context& context, const Survey& survey, const Points& points, int count) {
  const Matrix rows = survey.leading(points.size(), 8 + 2 * count);
  const KMeansOptions options{count, 2, 8};
  Ints groups = (co_await kMeans(context, rows, points.weights, options)).assignments;
  if (points.hasTerms()) {
    co_await refine(context, points, groups, count, 2);
    co_await refineInFocus(context, points, groups, count, 1);
  }
  co_return groups;
}

/// A few dozen unrelated texts also fall into groups, by the odd shared word. Each score loses what
/// the same terms give when they are dealt out at random, and a price for each cluster.
Task<> takeAwayChance(Context& context, const Points& points, double resolution,
                      CountSearch& search) {
  constexpr int kShuffles = 3;
  constexpr float kPrice = 0.015F;
  constexpr float kLeastLead = 0.04F;
  const SparseMatrix& terms = points.terms;
  Ints rows;
  for (int row = 0; row < terms.rows; ++row) rows.insert(rows.end(), terms.row(row).size(), row);
  for (int shuffle = 0; shuffle < kShuffles; ++shuffle) {
    context.random(kStream).fork(shuffle).shuffle(rows);
    Points dealt = points;
    dealt.terms = fromEntries(terms.rows, terms.columns, rows, terms.indices, terms.values);
    normalizeRows(dealt.terms);
    const Survey survey = co_await Survey::of(context, dealt, 0, nullptr);
    for (int at = 0; at < sizeOf(search.counts); ++at) {
      const int count = search.counts[at];
      const Ints groups = co_await clusterQuickly(context, survey, survey.sample, count);
      const GroupLinks links = co_await GroupLinks::of(context, survey.sample, groups, count);
      const auto chance = static_cast<float>(modularity(links.sums(), resolution));
      search.scores[at] -= (chance + kPrice * static_cast<float>(count)) / kShuffles;
    }
  }
  // What is left is noisy, so only a clear lead over chance counts for more clusters than the
  // fewest.
  for (int at = 1; at < sizeOf(search.scores); ++at) {
    float& score = search.scores[at];
    if (score < kLeastLead) score = std::min(score, search.scores[0] - kPrice);
  }
}

/// Gives a number the best score so far, plus a margin.
void putFirst(CountSearch& search, int count, double margin) {
  const float score = maximum(search.scores) + static_cast<float>(std::max(margin, 1e-4));
  const auto at = std::ranges::lower_bound(search.counts, count) - search.counts.begin();
  if (at == sizeOf(search.counts) || search.counts[at] != count) {
    search.counts.insert(search.counts.begin() + at, count);
    search.scores.insert(search.scores.begin() + at, score);
  }
  search.scores[at] = score;
}

}  // namespace

double modularity(const Matrix& links, double resolution) {
  double within = 0;
  double total = 0;
  double chance = 0;
  for (int group = 0; group < links.rows; ++group) {
    const double degree = sum(links.row(group));
    within += links(group, group);
    total += degree;
    chance += degree * degree;
  }
  return total > 1e-4 ? within / total - resolution * chance / (total * total) : 0;
}

Task<CountSearch> searchClusterCount(Context& context, const Points& all, const Survey& whole,
                                     int most) {
  const Survey survey = whole.onlyStronger();
  const Points points = survey.head(4000, 150'000, 2);
  most = std::min(most, (survey.sample.size() + 1) / 2);
  const Ints counts =
      broadCounts(std::min({most, points.size(), kMostBroad, std::max(points.size() / 5, 3)}));
  const int steps = sizeOf(counts) + 1;
  context.report("choosing", 0, steps);
  const TightGroups tight = co_await findTightGroups(context, survey);

  Graph graph(points);
  co_await graph.measurePairs(context);
  const double resolution = points.hasVectors() ? 1 : resolutionFor(all.terms);
  CountSearch search;
  double best = 0;
  for (const int count : counts) {
    context.report("choosing", sizeOf(search.counts) + 1, steps);
    const Ints groups = co_await clusterQuickly(context, survey, points, count);
    const Matrix links = co_await graph.links(context, groups, count);
    best = std::max(best, modularity(links, 1));
    search.add(count, modularity(links, resolution));
    if (isPastBest(search)) break;
  }
  const bool areFew = points.size() < kFewPoints;
  const bool mayBeChance = areFew && points.hasTerms() && points.size() >= kLeastShuffled;
  if (mayBeChance) co_await takeAwayChance(context, points, resolution, search);
  context.report("choosing", steps, steps);

  const double needed = best * (points.hasVectors() ? 1
                                : areFew            ? kMostAmongFew
                                                    : kMostOfModularity);
  const double within = mayBeChance ? kClearlyWithin : areFew ? 0 : kLeastWithin;
  if (tight.count >= 2 && tight.within >= within && tight.modularity > needed) {
    putFirst(search, std::min(tight.count, most), tight.modularity - needed);
  }
  co_return search;
}

}  // namespace shelfwise
