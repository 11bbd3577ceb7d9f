#include "clustering/new_groups.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "clustering/k_means.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr int kMostParts = 40;
constexpr int kPasses = 4;
/// Groups whose centres have this cosine are of one subject.
constexpr float kSameSubject = 0.3F;
/// The members' cosines to the old centres are at most this share of those to their own.
constexpr float kMostResemblance = 0.8F;
/// Vectors have no rare terms to show, so they must differ more.
constexpr float kMostResemblanceOfVectors = 0.45F;
/// A term is new if it is this many times as common as it was, beyond what chance adds to a small
/// count.
constexpr float kBurst = 2;
/// New terms give at least this share of the cosines within a new group.
constexpr float kLeastNovelty = 0.22F;

class NewGroups {
 public:
  NewGroups(Context& context, const Centres& centres, const Points& points, int arrivals)
      : context_(context),
        centres_(centres),
        points_(points),
        arrivals_(static_cast<float>(arrivals)),
        members_(sum(centres.sizes())),
        least_(std::clamp(members_ / static_cast<float>(centres.sizes().size()) / 10, 5.0F, 12.0F)),
        uses_(columnCounts(points.terms)),
        groups_(points.size(), -1) {}

  Task<Ints> find(int most) {
    const Ints all = sequence(sizeOf(centres_.sizes()));
    const Placement old = co_await centres_.place(context_, points_, groups_, all);
    nearest_ = old.nearest;
    co_await start();
    // The parts of old subjects go first, or they would draw the new ones into them.
    keepBest(kMostParts, least_ / 2);
    if (count_ == 0) co_return groups_;
    count_ = (co_await GroupLinks::of(context_, points_, groups_, count_))
                 .merge(groups_, 1, kSameSubject);
    co_await gather(1);
    keepBest(most, least_);
    // A group that has proved new wins close calls, the more so as it has more of the arrivals.
    const float share = sum(sizesOf(points_, groups_, count_)) / arrivals_;
    co_await gather(1.06F + 0.6F * share * share, 1);
    co_return groups_;
  }

 private:
  Task<> start() {
    Ints rows = sequence(points_.size());
    std::erase_if(rows, [&](int row) { return points_.lengths[row] == 0; });
    if (static_cast<float>(rows.size()) < least_) co_return;
    const Points some = points_.select(rows);
    count_ = std::clamp(some.size() / static_cast<int>(2 * least_), 2, kMostParts);
    const KMeansOptions options{count_, 3, 10};
    const KMeansResult parts = co_await kMeans(context_, some.rows(), some.weights, options);
    for (int i = 0; i < some.size(); ++i) groups_[rows[i]] = parts.assignments[i];
    co_await gather(1);
  }

  /// Each point joins the nearest group, unless its cosine to an old centre is `edge` times as
  /// large.
  Task<> gather(float edge, int passes = kPasses) {
    for (int pass = 0; pass < passes && count_ > 0; ++pass) {
      const GroupSums sums(points_, groups_, count_);
      Ints next(points_.size());
      cosines_.resize(points_.size());
      const auto choose = [&](int begin, int end, int /*thread*/) {
        const Matrix scores = sums.scores(begin, end, groups_);
        for (int row = begin; row < end; ++row) {
          const int best = largestAt(scores.row(row - begin).first(count_));
          cosines_[row] = scores(row - begin, best);
          next[row] = edge * cosines_[row] > nearest_[row] ? best : -1;
        }
      };
      co_await context_.forRanges(points_.size(), points_.rows().work(count_), choose);
      groups_ = std::move(next);
      count_ = renumber(groups_);
    }
  }

  float noveltyOf(const Ints& rows) const {
    Floats sums(points_.terms.columns);
    Floats squares(sums.size());
    for (const int row : rows) {
      const SparseRow terms = points_.terms.row(row);
      for (int at = 0; at < terms.size(); ++at) {
        sums[terms.indices[at]] += terms.values[at];
        squares[terms.indices[at]] += terms.values[at] * terms.values[at];
      }
    }
    float novel = 0;
    float total = 1e-6F;
    for (int term = 0; term < sizeOf(sums); ++term) {
      const float pairs = sums[term] * sums[term] - squares[term];
      const float expected = (centres_.uses()[term] + 1) * arrivals_ / members_;
      total += pairs;
      const float byChance = 2 + 4 * std::sqrt(expected);
      if (static_cast<float>(uses_[term]) > byChance + kBurst * expected) novel += pairs;
    }
    return novel / total;
  }

  bool isNew(const Ints& rows, float least) const {
    float own = 0;
    float old = 0;
    for (const int row : rows) own += cosines_[row], old += nearest_[row];
    if (static_cast<float>(rows.size()) < least || old > kMostResemblance * own) return false;
    if (points_.vectorShare >= 0.5F && old < kMostResemblanceOfVectors * own) return true;
    return noveltyOf(rows) >= kLeastNovelty;
  }

  void keepBest(int most, float least) {
    std::vector<Ints> members(count_);
    for (int row = 0; row < points_.size(); ++row) {
      if (groups_[row] >= 0) members[groups_[row]].push_back(row);
    }
    Floats sizes;
    for (const Ints& rows : members)
      sizes.push_back(isNew(rows, least) ? static_cast<float>(rows.size()) : kNoScore);
    std::ranges::fill(groups_, -1);
    count_ = 0;
    for (const int group : topK(sizes, most)) {
      for (const int row : members[group]) groups_[row] = count_;
      ++count_;
    }
  }

  Context& context_;
  const Centres& centres_;
  const Points& points_;
  float arrivals_;
  float members_;
  /// The least size of a new group.
  float least_;
  Ints uses_;
  Ints groups_;
  int count_ = 0;
  /// Each point's cosine to the nearest old centre, and to its group.
  Floats nearest_;
  Floats cosines_;
};

}  // namespace

Task<Ints> findNewGroups(Context& context, const Centres& centres, const Points& points,
                         int arrivals, int most) {
  if (most <= 0 || centres.sizes().empty()) co_return Ints(points.size(), -1);
  NewGroups groups(context, centres, points, arrivals);
  co_return co_await groups.find(most);
}

}  // namespace shelfwise
