#include "clustering/balance.h"

#include <algorithm>
#include <cmath>

#include "clustering/groups.h"
#include "clustering/information.h"
#include "clustering/k_means.h"
#include "clustering/survey.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr std::uint64_t kStream = 0xBA1;
constexpr int kMostPoints = 3000;
constexpr int kLeastPoints = 20;
constexpr int kRuns = 3;
/// Where the kinds confirm each other less than this, one of them is noise.
constexpr float kUnrelated = 0.05F;
/// Even weak vectors help with a fifth of the say, and strong ones need over half.
constexpr float kWeakShare = 0.2F;
constexpr float kStrongShare = 0.7F;
constexpr float kLeastShare = 0.01F;

/// The adjusted Rand index: 0 by chance, and 1 for the same partition.
float agreementOf(const Ints& a, const Ints& b, int clusters) {
  const SparseMatrix table = fromEntries(clusters, clusters, a, b, Floats(a.size(), 1));
  Floats ofA(clusters);
  Floats ofB(clusters);
  for (const int cluster : a) ++ofA[cluster];
  for (const int cluster : b) ++ofB[cluster];
  const auto count = static_cast<float>(a.size());
  const auto pairs = [&](const Floats& sizes) { return dot(sizes, sizes) - count; };
  const float chance = pairs(ofA) * pairs(ofB) / (count * (count - 1));
  return (pairs(table.values) - chance) / std::max((pairs(ofA) + pairs(ofB)) / 2 - chance, 1e-9F);
}

/// The cluster that each point is nearest to, when it is left out of its own.
Ints nearestOf(const Points& points, const Ints& clusters, int count) {
  const GroupSums sums(points, clusters, count);
  const Matrix cosines = sums.scores(0, points.size(), clusters);
  Ints nearest;
  for (int row = 0; row < points.size(); ++row) {
    nearest.push_back(largestAt(cosines.row(row).first(count)));
  }
  return nearest;
}

/// At the number of clusters that suits the kind best.
struct Agreements {
  /// Of one run with another.
  float repeated = 0;
  /// Of a run with what the other kind makes of its clusters.
  float confirmed = 0;
  /// The mean lead of a point's cluster over the next, in its standard deviations. Cuts through one
  /// cloud give about 1.5, and clusters with gaps between them more.
  float clearness = 0;
};

Task<Agreements> agreementsOf(Context& context, const Survey& own, const Points& other) {
  const Points& points = own.sample;
  Agreements best;
  for (const int most : {4, 8, 16}) {
    const int count = std::min(most, points.size() / 8);
    std::vector<Ints> runs;
    float confirmed = 0;
    for (int run = 0; run < kRuns; ++run) {
      const Matrix rows = own.leading(points.size(), (2 + run) * count);
      const KMeansOptions options{count, 1, 15, run};
      Ints clusters = (co_await kMeans(context, rows, points.weights, options)).assignments;
      co_await refine(context, points, clusters, count, 6);
      if (points.hasTerms()) co_await refineInFocus(context, points, clusters, count);
      confirmed += agreementOf(clusters, nearestOf(other, clusters, count), count) / kRuns;
      runs.push_back(clusters);
    }
    Leads leads = co_await leadsOf(context, points, runs[0], count);
    addScaled(leads.own, -1, leads.next);
    const float total = sum(leads.own);
    const float spread =
        static_cast<float>(points.size()) * dot(leads.own, leads.own) - total * total;
    best.clearness = std::max(best.clearness, total / std::sqrt(std::max(spread, 1e-6F)));
    best.repeated = std::max(best.repeated, agreementOf(runs[0], runs[1], count));
    best.confirmed = std::max(best.confirmed, confirmed);
  }
  co_return best;
}

}  // namespace

Task<float> weighVectors(Context& context, const Points& points) {
  Ints both;
  int withTerms = 0;
  int withVectors = 0;
  for (int row = 0; row < points.size(); ++row) {
    const bool hasTerms = !points.terms.row(row).empty();
    const bool hasVector = norm(points.vectors.row(row)) > 0;
    withTerms += int{hasTerms};
    withVectors += int{hasVector};
    if (hasTerms && hasVector) both.push_back(row);
  }
  // A kind that many points lack cannot lead.
  if (sizeOf(both) < kLeastPoints || 3 * sizeOf(both) < 2 * std::max(withTerms, withVectors)) {
    co_return withVectors >= withTerms ? kStrongShare : kWeakShare;
  }
  context.random(kStream).shuffle(both);
  both.resize(std::min(sizeOf(both), kMostPoints));
  const Points sample = points.select(both);
  const Survey survey = co_await Survey::of(context, sample, 0);
  const Survey terms = survey.onlyTerms();
  const Survey vectors = survey.onlyVectors();
  const Agreements ofTerms = co_await agreementsOf(context, terms, vectors.sample);
  const Agreements ofVectors = co_await agreementsOf(context, vectors, terms.sample);
  if (std::max(ofTerms.confirmed, ofVectors.confirmed) < kUnrelated) {
    co_return ofVectors.repeated > ofTerms.repeated ? 1 - kLeastShare : kLeastShare;
  }
  const float lead = ofVectors.confirmed / std::max(ofTerms.confirmed, 0.01F);
  const float more = std::max(1.2F * (lead - 1.1F), ofVectors.clearness - 1.65F);
  co_return std::clamp(kWeakShare + more, kWeakShare, kStrongShare);
}

}  // namespace shelfwise
