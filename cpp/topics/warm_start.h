#pragma once

#include "core/context.h"
#include "core/sparse_matrix.h"

// First topics for the sampler. Each has the entries of `counts`, with a topic, or −1, as the
// value.

namespace shelfwise {

/// Every term of a document starts in the document's cluster.
SparseMatrix topicsOfClusters(SparseMatrix counts, const Ints& clusters);

/// Each term starts in the earlier topic that most likely gave it. `termTopics` is columns ×
/// topics, and a term that it lacks follows its document. A topic that has no terms at all is new,
/// and starts with random documents.
Task<SparseMatrix> topicsOfEarlier(Context& context, SparseMatrix counts, SparseMatrix termTopics);

}  // namespace shelfwise
