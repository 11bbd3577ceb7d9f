#pragma once

#include "clustering/centres.h"

namespace shelfwise {

/// Looks among new points for subjects that the centres lack. A group is one if its members are
/// clearly nearer to each other than to the centres, and if the terms that hold it together are far
/// commoner among the `arrivals`, of which the points are some, than they were before.
/// Returns each point's group, or −1. There are at most `most`, and the largest is 0.
Task<Ints> findNewGroups(Context& context, const Centres& centres, const Points& points,
                         int arrivals, int most);

}  // namespace shelfwise
