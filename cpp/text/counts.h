#pragma once

#include <vector>

#include "core/sparse_matrix.h"
#include "text/sequences.h"

namespace shelfwise {

/// The number of documents that have each of `keys` keys. A form whose key is −1 is not counted.
Task<Ints> countDocuments(Context& context, const Sequences& scan, const Ints& keyOfForm, int keys);

/// Documents by terms, with the channels' columns side by side.
Task<SparseMatrix> countTerms(Context& context, const std::vector<Sequences>& channels);

/// Thins each row's first `words` columns to `most` tokens, in whole counts and in proportion.
SparseMatrix thinRows(const SparseMatrix& counts, int words, int most);

}  // namespace shelfwise
