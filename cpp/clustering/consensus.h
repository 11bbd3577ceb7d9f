#pragma once

#include "clustering/groups.h"
#include "clustering/survey.h"

// The method `auto`. It has two kinds of model, each the consensus of several runs.

namespace shelfwise {

struct AutoClusters {
  /// For each point. No cluster is empty.
  Ints assignments;
  /// For even clusters it is `kCosine`, which with terms gives way to the information bottleneck.
  Rule rule = Rule::kCosine;

  SHELFWISE_FIELDS(assignments, rule)
};

/// *Even*: k-means along some leading directions, refined on all terms by the information
/// bottleneck. It tells overlapping subjects apart best, but splits a large one and merges small
/// ones.
///
/// *Uneven*: k-means into several times as many parts, joined by average linkage. It is taken where
/// its clusters stand clearly further apart than the even ones.
Task<AutoClusters> clusterByConsensus(Context& context, const Points& points, const Survey& survey,
                                      int clusters, int runs);

}  // namespace shelfwise
