#pragma once

#include "clustering/survey.h"
#include "core/count_search.h"

namespace shelfwise {

/// Newman's modularity, given the weight of the links between each two groups: the share that lies
/// within groups, less `resolution` times what chance would put there.
double modularity(const Matrix& links, double resolution);

/// Scores numbers of clusters up to `most` by modularity, in two ways. Broad subjects: each number
/// in turn, by a quick run. Many tight groups, such as news stories: small parts, joined while
/// their centres are alike. Those win if they keep most of the modularity of the broad ones,
/// and then score the best of those plus their margin.
Task<CountSearch> searchClusterCount(Context& context, const Points& all, const Survey& whole,
                                     int most);

}  // namespace shelfwise
