#pragma once

#include "recommenders/recommender.h"

namespace shelfwise {

/// Scores each item by its number of users, whatever the history.
RecommenderPtr makePopularity(const Log& log);
RecommenderPtr loadPopularity(const Tensors& tensors);

}  // namespace shelfwise
