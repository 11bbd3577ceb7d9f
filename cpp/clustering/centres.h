#pragma once

#include "clustering/groups.h"
#include "core/context.h"
#include "core/fields.h"

namespace shelfwise {

/// For each point. One with nothing to go on has the centre −1, and zeros.
struct Placement {
  Ints centres;
  /// The cosine to that centre, as if unknown words had columns too.
  Floats scores;
  /// The largest cosine to any centre.
  Floats nearest;
  /// How well it belongs to the collection at all. Only its ratio to other points' has a meaning.
  Floats fits;

  SHELFWISE_FIELDS(centres, scores, fits)
};

/// What is kept of clusters in order to place documents in them: the sum of each one's members.
class Centres : public Model {
 public:
  Centres(Weighting weighting, Rule rule);
  /// A file of version 1 has the sums, the idf and the split alone.
  static Centres load(const Tensors& tensors, int terms, int dimensions, int count);
  Tensors tensors() const override;

  /// These centres, and after them one for each of `count` groups of the points.
  Centres with(const Points& points, const Ints& groups, int count) const;
  /// These centres among more terms. `columnOfTerm` has each term's new column.
  Centres widened(const Ints& columnOfTerm, int terms, int split) const;

  /// Places each point by the rule. One whose `wanted` cluster is not −1 gets the nearest centre of
  /// that cluster, of which there are several after a merge.
  Task<Placement> place(Context& context, const Points& points, Ints wanted,
                        const Ints& clusterOfCentre) const;
  /// Measures the points that the centres were made of. Their fits leave them out of the sums.
  Task<Placement> measure(Context& context, const Points& points, Ints centres) const;

  const Weighting& weighting() const { return weighting_; }
  /// How many of the members have each term.
  const Floats& uses() const { return uses_; }
  const Floats& sizes() const { return sizes_; }

 private:
  struct Batch;

  void prepare();
  Batch batchOf(const Points& points) const;
  void measureRow(const Batch& batch, int row, std::span<const float> products, bool isMember,
                  Placement& placement) const;

  Weighting weighting_;
  Rule rule_;
  /// Centres × the terms and then the vectors' dimensions.
  SparseMatrix sums_;
  Floats sizes_;
  Floats uses_;
  /// How many of the first centres come from a file of version 1. They go on placing documents as
  /// they did.
  int ofVersion1_ = 0;

  SparseMatrix byColumn_;
  Floats lengths_;
  /// For the information bottleneck: each term's weight, and what then scales a sum to its size.
  Floats focus_;
  Floats scales_;
};

}  // namespace shelfwise
