#pragma once

#include <span>

#include "clustering/points.h"
#include "core/context.h"

// Groups of points, compared through their sums. A group is −1 for a point that is in none yet.

namespace shelfwise {

/// Numbers the groups that have members from 0, in their order. Returns how many there are.
int renumber(Ints& groups);

/// The weight of each group.
Floats sizesOf(const Points& points, const Ints& groups, int count);

/// −Σ p · log p of the sizes' shares.
float entropyOf(const Floats& sizes);

/// The mean cosine of two different members, from Σ over such pairs and Σ weight². One more pair
/// of cosine 1 is counted, so that a lone row has a centre.
float meanOfPairs(float size, float pairs, float selves);

/// How a point chooses among groups.
enum class Rule : unsigned char {
  /// By its cosine to the centre.
  kCosine,
  /// By that times the group's size to a small power, so that a small group takes only what is
  /// clearly its own.
  kCosineAndSize,
  /// The same with a larger power, which keeps a tight group from losing its fringe to its like.
  kTight,
  /// As a mixture of spherical Gaussians does. It suits centred vectors, among which a group that
  /// holds most of them has hardly a direction.
  kDistanceAndSize,
};

inline Rule unevenRuleFor(const Points& points) {
  return points.hasTerms() ? Rule::kCosineAndSize : Rule::kDistanceAndSize;
}

/// A row's score for a group is `factor` times its product with the group's sum, plus `offset`.
struct Scoring {
  float factor = 0;
  float offset = 0;

  /// `cohesion` is the mean cosine of two different members.
  Scoring(Rule rule, float size, float cohesion);
};

/// The sum S of each group's unit rows.
///
/// |S|² holds each row's product with itself, which makes a small group's centre look long and its
/// cosines small. Here a centre's length comes from the pairs of different rows alone, and a row is
/// left out of its own group. Groups of any size then compare fairly.
class GroupSums {
 public:
  GroupSums(const Points& points, const Ints& groups, int count, Rule rule = Rule::kCosine);

  /// Adds a row to a group, or with a `sign` of −1 takes it out.
  void add(int row, int group, float sign);
  /// The scores of rows begin … end − 1, which are in `groups`, padded to whole lanes.
  Matrix scores(int begin, int end, const Ints& groups) const;

  float size(int group) const { return sizes_[group]; }

 private:
  void rescore(int group);

  const Points& points_;
  Rule rule_;
  /// Width × groups.
  Matrix sums_;
  Floats sizes_;
  /// Σ weight², and |S|² less that.
  Floats selves_;
  Floats pairs_;
  Floats factors_;
  Floats offsets_;
};

/// Moves points to the group that scores best, until few move. No group becomes empty.
Task<> refineByCentres(Context& context, const Points& points, Ints& groups, int count, int passes,
                       Rule rule);

/// Each point's score for its own group, and its best for any other.
struct Leads {
  Floats own;
  Floats next;
};
Task<Leads> leadsOf(Context& context, const Points& points, const Ints& groups, int count,
                    Rule rule = Rule::kCosine);

/// The sum of the cosines between the members of each two groups.
class GroupLinks {
 public:
  static Task<GroupLinks> of(Context& context, const Points& points, const Ints& groups, int count);

  /// Groups × groups, padded to whole lanes. A row's product with itself is left out.
  const Matrix& sums() const { return links_; }

  /// Joins groups by average linkage, which does not depend on their sizes, until `wanted` are
  /// left. Two whose centres have a cosine below `leastCosine` stay apart, and a few strays are not
  /// left as a group at the cost of joining two real ones. Rewrites `groups`, and returns their
  /// number.
  int merge(Ints& groups, int wanted, float leastCosine = -1);

  /// The largest cosine between two centres.
  float closest() const;
  float cosine(int a, int b) const;

 private:
  Matrix links_;
  Floats sizes_;
  Floats selves_;
  /// Σ weight · length².
  Floats squares_;
};

}  // namespace shelfwise
