#pragma once

#include "core/context.h"
#include "factorization/rows.h"

namespace shelfwise {

/// The steps of agglomerative clustering. Step i joins the clusters that hold the rows first[i] and
/// second[i]. A step comes after those that built its two clusters, and is at least as high.
struct Merges {
  Ints first;
  Ints second;
  /// As in SciPy: Ward's on Euclidean distance, and the other linkages on 1 − cosine.
  Floats heights;

  void add(int a, int b, float height) {
    first.push_back(a);
    second.push_back(b);
    heights.push_back(height);
  }

  SHELFWISE_FIELDS(first, second, heights)
};

enum class Linkage : unsigned char { kWard, kAverage, kComplete, kSingle };

/// Any linkage, by nearest-neighbour chain (Müllner, 2011) on a matrix of all n² / 2 distances.
/// Rows have unit length, and row i stands for `weights[i]` identical ones.
Task<Merges> linkByMatrix(Context& context, Rows rows, const Floats& weights, Linkage linkage);

/// Ward's linkage from the clusters' means alone, in memory that is linear in the rows.
Task<Merges> linkWardByMeans(Context& context, Matrix rows, const Floats& weights);

}  // namespace shelfwise
