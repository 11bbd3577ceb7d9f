#pragma once

#include "clustering/merges.h"
#include "clustering/points.h"

namespace shelfwise {

/// One leaf for each point.
Task<Merges> agglomerate(Context& context, const Points& points, Linkage linkage);

/// A tree that agrees with given clusters: each is merged within itself, and then, higher than all
/// that, they are merged by their means.
Task<Merges> agglomerateWithin(Context& context, const Points& points, Linkage linkage,
                               const Ints& clusters, int count);

}  // namespace shelfwise
