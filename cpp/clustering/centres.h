#pragma once

#include "clustering/points.h"
#include "core/context.h"

namespace shelfwise {

/// Each document's cluster, or −1, and its cosine to that cluster's centre.
struct Placement {
  Ints clusters;
  Floats scores;

  SHELFWISE_FIELDS(clusters, scores)
};

/// What is kept of clusters in order to place documents in them: the sum of each one's members.
class Centres : public Model {
 public:
  /// `assignments` has a cluster below `clusters`, or −1, for each of the points' documents.
  Centres(const Points& points, const Ints& assignments, int clusters);
  static Centres load(const Tensors& tensors, int width, int clusters, bool ofTerms);
  Tensors tensors() const override;

  /// The cosine of each of the points' documents to the centre of its cluster.
  Floats fits(const Points& points, const Ints& assignments) const;

  /// Places rows of counts by the information bottleneck, or vectors by cosine. A row whose `known`
  /// cluster is not −1 keeps it.
  Task<Placement> place(Context& context, Rows documents, Ints known) const;

 private:
  Centres(SparseMatrix sums, Floats idf, int split);

  /// Clusters × width. A row of terms is scaled to sum to 1 before it is added.
  SparseMatrix sums_;
  /// Empty for vectors.
  Floats idf_;
  int split_;
};

}  // namespace shelfwise
