#pragma once

#include <vector>

#include "topics/mixtures.h"

namespace shelfwise {

/// Further documents that are in none of the clusters: how many, and how many have each term.
struct Background {
  float documents = 0;
  Floats uses;

  SHELFWISE_FIELDS(documents, uses)
};

/// Each cluster's most distinctive terms, but for the `excluded`. With p and q the shares of the
/// documents inside and outside that hold a term, its weight is p · log(p / q), both smoothed.
/// Where no term is commoner inside than outside, as with one cluster, the weight is p.
std::vector<Ranked> distinctiveTerms(const SparseMatrix& counts, const Ints& assignments,
                                     int clusters, int count, const Ints& excluded,
                                     const Background& background = {});

}  // namespace shelfwise
