#pragma once

#include <cstdint>
#include <vector>

#include "core/context.h"
#include "core/sparse_matrix.h"
#include "recommenders/private/noise.h"

// The only code that reads a private model's log, and it reads only which items each user had.
// Sums are of whole numbers, each rounded towards zero, so they are exact and no user adds a vector
// longer than `length`.

namespace shelfwise {

using Sums = std::vector<std::int64_t>;

/// The share of a user's length that goes to counting them.
constexpr double kUserShare = 0.1;

/// For each item, Σ 1 / √(the user's items), and last the number of users.
Task<Sums> sumCounts(Context& context, const SparseMatrix& log, double length);

/// For each pair i < j of the `members`, row by row: Σ x[i] · x[j], where a user's x has `weights`
/// at their items, and is scaled so that these products have the given length.
Task<Sums> sumPairs(Context& context, const SparseMatrix& log, const Ints& members,
                    const Floats& weights, double length);

/// The length that a user may add to a release of this μ (accounting.h).
double lengthFor(double mu);

/// The sums with noise, in units of its σ.
Task<Floats> addNoise(Context& context, Sums sums, BitSource source);

}  // namespace shelfwise
