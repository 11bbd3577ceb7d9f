#pragma once

#include "recommenders/recommender.h"

namespace shelfwise {

/// Answers ordered histories by `next`, which knows the first of the items of `sets`.
///
/// `sets` is asked only where `next` cannot be: for a history whose latest item is new, and for the
/// new items themselves. One that `sets` ranks r-th gets the r-th best of the scores of `next`.
RecommenderPtr makeOrdered(RecommenderPtr next, RecommenderPtr sets);

}  // namespace shelfwise
