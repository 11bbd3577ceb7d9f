#pragma once

#include "clustering/points.h"
#include "core/context.h"

namespace shelfwise {

/// Bends `count` clusters so that cluster i is about the terms whose `listOfTerm` is i. `counts`
/// has the points' terms. A list takes the cluster that holds most of its terms' weight, or else
/// starts one in place of the one that is most like a larger. Its terms then pull on the points
/// that have them.
Task<Ints> followSeeds(Context& context, const Points& points, const SparseMatrix& counts,
                       const Ints& listOfTerm, int lists, Ints clusters, int count);

/// How many lists would have to start a cluster.
int unmatchedSeeds(const SparseMatrix& counts, const Ints& listOfTerm, int lists,
                   const Ints& clusters, int count);

}  // namespace shelfwise
