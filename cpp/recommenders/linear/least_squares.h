#pragma once

#include "core/context.h"
#include "core/sparse_matrix.h"

namespace shelfwise {

/// What one row's vector x minimises, given the other side's vectors y and the row's n entries w:
///
///   Σ_entries (unobserved + observed · w) · (1 − x·y)²  +  Σ_others unobserved · (x·y)²
///     + (ridge + ridgePerEntry · n) · |x − prior|²
///
/// Vectors y that have no entry in any row are left out of the second sum.
///
/// | model               | unobserved | observed | ridge          | ridgePerEntry |
/// | CTR (Wang and Blei) | b          | a − b    | λu or λv       | 0             |
/// | iALS (Rendle)       | α₀         | 1        | λ · α₀ · count | λ             |
/// | WMF (Hu)            | α₀         | 1        | λ              | 0             |
/// | Spark MLlib         | 1          | alpha    | 0              | regParam      |
struct RowObjective {
  float unobserved = 0;
  float observed = 0;
  float ridge = 0;
  float ridgePerEntry = 0;

  float ridgeFor(int entries) const { return ridge + ridgePerEntry * static_cast<float>(entries); }
};

struct Factors {
  Matrix users;
  Matrix items;
};

struct Alternation {
  RowObjective users;
  RowObjective items;
  int epochs = 0;
  /// θ, with a row for each item, or null for zero. An item without entries ends at its prior.
  const Matrix* itemPrior = nullptr;
  /// Reported with each epoch, unless null.
  const char* phase = nullptr;
  /// Conjugate-gradient steps for each row in each epoch, from where the last epoch left it.
  int steps = 3;
};

/// Improves `start` by alternating least squares, users first. `start.users` may be empty. More
/// than about 500 factors make for long steps.
Task<Factors> alternate(Context& context, const SparseMatrix& interactions, Factors start,
                        Alternation settings);

}  // namespace shelfwise
