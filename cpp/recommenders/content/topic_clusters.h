#pragma once

#include "core/context.h"
#include "recommenders/content/content_based.h"

namespace shelfwise {

/// The means that Euclidean k-means finds among the mixtures of the items that have terms.
Task<Matrix> clusterMixtures(Context& context, const Content& content, int clusters);

/// An item is in the cluster of the nearest mean, and scores its largest cosine in `TopicSpace` to
/// a viewed item of that cluster. With none there, it scores its largest to any, less 1.
RecommenderPtr makeTopicClusters(IndexPtr index, const Matrix& means);

/// Yamamoto's own form of that: each call clusters the history with its candidates, and the cosine
/// is that of θ.
RecommenderPtr makeCandidateClusters(IndexPtr index, int clusters);

}  // namespace shelfwise
