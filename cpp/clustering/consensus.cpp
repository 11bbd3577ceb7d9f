#include "clustering/consensus.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "clustering/groups.h"
#include "clustering/information.h"
#include "clustering/k_means.h"
#include "core/error.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr int kKMeansPasses = 12;
constexpr int kPartPasses = 8;
constexpr int kRefiningPasses = 4;
/// Past this many clusters, the directions are too few to tell parts apart, and terms are cheaper.
constexpr int kMostBroad = 25;
/// So many uneven clusters with this separation need no rival.
constexpr float kWellApart = 0.58F;
/// Otherwise they need this much, and so many times that of the even ones, and their two closest
/// centres must have less than this share of the cosine.
constexpr float kApart = 0.38F;
constexpr float kClearlyFurther = 1.3F;
constexpr float kLessAlike = 0.85F;
/// Any lead is enough where two even centres have this cosine, and the uneven ones this share of
/// it.
constexpr float kOneSubject = 0.6F;
constexpr float kFarLessAlike = 0.5F;
/// Past this many, the links between all parts take too much memory.
constexpr int kMostUneven = 1200;
constexpr float kLeastBeside = 2.5F;
constexpr int kMostSpareParts = 300;

/// Each point names its cluster in every run, so the cosine of two is their agreement.
Points pointsOfVotes(const std::vector<Ints>& votes, const Points& voters, int clusters) {
  Points points;
  points.terms = SparseMatrix(sizeOf(votes) * clusters);
  for (int row = 0; row < voters.size(); ++row) {
    for (int run = 0; run < sizeOf(votes); ++run) {
      points.terms.append(run * clusters + votes[run][row], 1);
    }
    points.terms.endRow();
  }
  normalizeRows(points.terms);
  points.weights = voters.weights;
  points.lengths.assign(voters.size(), 1);
  return points;
}

class Consensus {
 public:
  Consensus(Context& context, const Survey& survey, int clusters, int runs)
      : context_(context), survey_(survey), clusters_(clusters), runs_(runs) {}

  Task<AutoClusters> find(const Points& points) {
    AutoClusters found = co_await findInSample();
    step();
    Ints& clusters = found.assignments = spread(points, found.assignments);
    if (found.rule != Rule::kCosine) {
      const Points stronger = points.vectorShare < 0.5F ? points.onlyTerms() : points.onlyVectors();
      co_await refineByCentres(context_, stronger, clusters, clusters_, 4, found.rule);
    } else {
      co_await refine(context_, points, clusters, clusters_,
                      points.hasTerms() ? 1 : kRefiningPasses);
      if (points.hasTerms()) co_await refineInFocus(context_, points, clusters, clusters_);
    }
    context_.report("clustering", steps(), steps());
    co_return found;
  }

 private:
  int steps() const { return 2 * runs_ + 1; }
  void step() { context_.report("clustering", done_++, steps()); }
  bool isFine() const { return clusters_ > kMostBroad; }

  Task<AutoClusters> findInSample() {
    const Survey stronger = survey_.onlyStronger();
    const Points head = stronger.head(std::max(2500, 100 * clusters_), 100'000, clusters_);
    AutoClusters uneven;
    uneven.rule = unevenRuleFor(head);
    if (clusters_ <= kMostUneven) {
      uneven.assignments = co_await findUneven(stronger, head);
      const float separation = co_await separationOf(head, uneven.assignments);
      if (isFine() && head.hasTerms() && separation > kWellApart) {
        uneven.rule = Rule::kTight;
        co_return uneven;
      }
    }
    AutoClusters even;
    even.assignments = co_await findEven();
    if (uneven.assignments.empty()) co_return even;
    const Ints ofHead(even.assignments.begin(), even.assignments.begin() + head.size());
    if (co_await isBetter(head, uneven.assignments, ofHead)) co_return uneven;
    co_return even;
  }

  /// The clusters of the sample's first points, among all the points.
  Ints spread(const Points& points, const Ints& some) const {
    Ints all(points.size(), -1);
    for (int i = 0; i < sizeOf(some); ++i) all[survey_.drawn[i]] = some[i];
    return all;
  }

  /// No one number of directions suits every corpus, so the runs spread over them.
  Task<Ints> runEven(int run) {
    const Points& sample = survey_.sample;
    const double most = survey_.directions();
    const double least = std::min(most, 2.0 * clusters_);
    const auto count =
        static_cast<int>(std::lround(most * std::pow(least / most, 1.0 * run / runs_)));
    const Matrix rows = survey_.leading(sample.size(), count);
    const KMeansOptions options{clusters_, 1, kKMeansPasses, run};
    Ints vote = (co_await kMeans(context_, rows, sample.weights, options)).assignments;
    if (sample.hasTerms()) co_await refine(context_, sample, vote, clusters_, kRefiningPasses);
    co_return vote;
  }

  Task<Ints> findEven() {
    const Points& sample = survey_.sample;
    std::vector<Ints> votes;
    for (int run = 0; run < runs_; ++run) {
      step();
      votes.push_back(co_await runEven(run));
    }
    const Points agreed = pointsOfVotes(votes, sample, clusters_);
    const KMeansOptions options{clusters_, 5, kKMeansPasses};
    Ints clusters = (co_await kMeans(context_, agreed.terms, sample.weights, options)).assignments;
    co_await refine(context_, sample, clusters, clusters_, kRefiningPasses);
    co_return clusters;
  }

  /// k-means of `rows` into `parts`, which are then joined as the `points` suggest.
  Task<Ints> joinParts(const Points& points, Rows rows, double times, int restart) {
    const int parts = std::min({static_cast<int>(times * clusters_), clusters_ + kMostSpareParts,
                                std::max(points.size() / 2, clusters_)});
    const KMeansOptions options{parts, 1, kPartPasses, restart};
    Ints groups = (co_await kMeans(context_, rows, points.weights, options)).assignments;
    (co_await GroupLinks::of(context_, points, groups, parts)).merge(groups, clusters_);
    co_return groups;
  }

  Task<Ints> findUneven(const Survey& survey, const Points& head) {
    const bool isReduced = !isFine();
    const int runs = (runs_ * (clusters_ <= 10 ? 8 : 3) + 9) / 10;
    std::vector<Ints> votes;
    for (int run = 0; run < runs; ++run) {
      step();
      const double along = (run + 0.5) / runs;
      const double times = 2 + 4 * along;
      const auto count =
          static_cast<int>(std::max(survey.directions() * (1 - 0.7 * along), times * clusters_));
      const Matrix rows = isReduced ? survey.leading(head.size(), count) : Matrix();
      const Rows used = isReduced ? Rows(rows) : head.rows();
      votes.push_back(co_await joinParts(head, used, times, run));
    }
    const Points agreed = pointsOfVotes(votes, head, clusters_);
    Ints clusters = co_await joinParts(agreed, agreed.terms, 4, 0);
    co_await refineByCentres(context_, head, clusters, clusters_, 2, unevenRuleFor(head));
    co_return clusters;
  }

  /// The mean lead of a point's own centre over the next, as a share: like the silhouette.
  Task<float> separationOf(const Points& points, const Ints& clusters) {
    const Leads leads = co_await leadsOf(context_, points, clusters, clusters_);
    float total = 0;
    for (int row = 0; row < points.size(); ++row) {
      const float lead = leads.own[row] - std::max(leads.next[row], 0.0F);
      total += std::max(lead, 0.0F) / std::max(leads.own[row], 1e-3F);
    }
    co_return total / static_cast<float>(points.size());
  }

  Task<bool> isBetter(const Points& points, const Ints& uneven, const Ints& even) {
    // All but a few strays in one cluster stand well apart from those, and say nothing.
    const Floats sizes = sizesOf(points, uneven, clusters_);
    if (sum(sizes) - maximum(sizes) < kLeastBeside * static_cast<float>(clusters_ - 1) + 1 &&
        sum(sizes) >= 8.0F * static_cast<float>(clusters_))
      co_return false;
    if (!points.hasTerms()) {
      const Leads ofUneven =
          co_await leadsOf(context_, points, uneven, clusters_, Rule::kDistanceAndSize);
      const Leads ofEven =
          co_await leadsOf(context_, points, even, clusters_, Rule::kDistanceAndSize);
      co_return sum(ofUneven.own) > sum(ofEven.own);
    }
    const float separation = co_await separationOf(points, uneven);
    const float rival = co_await separationOf(points, even);
    if (separation <= std::max(kApart, rival)) co_return false;
    const GroupLinks ofUneven = co_await GroupLinks::of(context_, points, uneven, clusters_);
    const GroupLinks ofEven = co_await GroupLinks::of(context_, points, even, clusters_);
    const float share = ofUneven.closest() / std::max(ofEven.closest(), 1e-3F);
    if (ofEven.closest() > kOneSubject && share < kFarLessAlike) co_return true;
    co_return separation > kClearlyFurther * rival && share < kLessAlike;
  }

  Context& context_;
  const Survey& survey_;
  int clusters_;
  int runs_;
  int done_ = 0;
};

}  // namespace

Task<AutoClusters> clusterByConsensus(Context& context, const Points& points, const Survey& survey,
                                      int clusters, int runs) {
  require(clusters >= 1 && clusters <= survey.sample.size() && runs > 0,
          "the sample has points for its clusters");
  if (clusters == 1) co_return AutoClusters{Ints(points.size())};
  Consensus consensus(context, survey, clusters, runs);
  co_return co_await consensus.find(points);
}

}  // namespace shelfwise
