#pragma once

#include "core/context.h"
#include "factorization/rows.h"

namespace shelfwise {

struct KMeansOptions {
  /// At most the number of rows.
  int clusters = 0;
  int restarts = 0;
  /// The most passes in each restart. It stops sooner when the rows have settled.
  int iterations = 0;
  /// The number of the first restart, so that separate calls can draw different starts.
  int firstRestart = 0;
  /// Progress is reported under this name, if there is one.
  const char* phase = nullptr;
};

struct KMeansResult {
  /// No cluster is empty.
  Ints assignments;
  /// Width × clusters, with columns of unit length.
  Matrix centroids;
  /// The weighted mean cosine of a row to its centroid.
  double cohesion = 0;
};

/// Spherical k-means (Dhillon and Modha, 2001) from greedy k-means++ starts. Rows have unit length,
/// and row i counts `weights[i]` times.
Task<KMeansResult> kMeans(Context& context, Rows rows, const Floats& weights,
                          const KMeansOptions& options);

/// The index of the first of the largest values.
int largestAt(std::span<const float> values);

}  // namespace shelfwise
