#pragma once

#include <span>

#include "clustering/points.h"
#include "core/context.h"
#include "core/sparse_matrix.h"
#include "kernels/simd.h"

namespace shelfwise {

/// Clusters as distributions over terms, for the information bottleneck (Slonim, Friedman and
/// Tishby, 2002). Each document is a distribution x, and cluster c sums its members into n[c]. The
/// information that clusters keep about terms is Σ n[c,w] · log(n[c,w] / |n[c]|). Adding x gains
///
///     Σ x[w] · log(n[c,w] + x[w] / e) − log(|n[c]| + 1 / e)
///
/// which is exact both for a term that the cluster lacks and for one that it has much of.
class TermProfiles {
 public:
  /// `sums` is n, as terms × clusters, and `totals` is |n|, which may count more terms.
  TermProfiles(const Matrix& sums, Floats totals);

  /// `row` is non-negative, of any scale.
  void add(SparseRow row, int cluster, float weight);
  /// Writes the gain for each cluster, in a span of `width()`. A row that is in cluster `own` with
  /// the given weight is left out of it first.
  void gains(SparseRow row, int own, float weight, std::span<float> result) const;
  /// The same within 0.01, and sooner: for the passes of a search.
  void roughGains(SparseRow row, int own, float weight, std::span<float> result) const;

  int width() const { return sums_.columns; }

 private:
  template <Float4 (*kLog)(Float4)>
  void gainsBy(SparseRow row, int own, float weight, std::span<float> result) const;

  Matrix sums_;
  Floats totals_;
};

/// A weight for each term, by how much it says about the clusters: the divergence of the clusters
/// of its `uses` from those of all documents, as a share of their entropy. `sums` is terms ×
/// clusters. A word that every cluster uses alike then hardly pulls, and nor does a rare one.
Floats focusOf(const SparseMatrix& sums, const Floats& uses, const Floats& sizes);

/// Moves points to the cluster that they gain most in, until few move. No cluster becomes empty,
/// and a point in cluster −1 gets one. Their terms count as `terms` gives them. The cosine of their
/// vectors has its share of the say, with both scores scaled by their spread.
Task<> refineByInformation(Context& context, const Points& points, const SparseMatrix& terms,
                           Ints& assignments, int clusters, int passes);

/// That on the points' own terms, or `refineByCentres` where they have none.
Task<> refine(Context& context, const Points& points, Ints& assignments, int clusters, int passes);

/// Rounds of that, each with the terms weighted by `focusOf` the clusters so far.
Task<> refineInFocus(Context& context, const Points& points, Ints& assignments, int clusters,
                     int rounds = 3);

}  // namespace shelfwise
