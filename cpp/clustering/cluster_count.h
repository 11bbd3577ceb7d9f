#pragma once

#include "core/context.h"
#include "core/count_search.h"

namespace shelfwise {

/// Newman's modularity of a partition of the graph `links`, of which it reads the lower triangle:
/// the share of the weight that lies within clusters, less what chance would put there.
double modularity(const Matrix& links, const Ints& assignments, int clusters);

/// Scores numbers of clusters by the modularity of k-means on a sample of the unit `rows`, where
/// two rows are linked by how much more alike they are than rows usually are.
Task<CountSearch> searchClusterCount(Context& context, const Matrix& rows, int most);

}  // namespace shelfwise
