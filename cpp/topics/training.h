#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/count_search.h"
#include "topics/lda.h"
#include "topics/mixtures.h"
#include "topics/topic_model.h"

namespace shelfwise {

struct TrainedTopics {
  std::shared_ptr<TopicModel> model;
  std::shared_ptr<Mixtures> mixtures;
  /// For LDA, log p(w, z) for each token. For NMF, the share of tf-idf that is not explained.
  double fit = 0;

  SHELFWISE_FIELDS(model, mixtures, fit)
};

Task<TrainedTopics> trainLda(Context& context, const Bags& documents, LdaOptions options);

/// `termTopics`, as columns × topics, are those of an earlier model to start from.
Task<TrainedTopics> trainNmf(Context& context, const Bags& documents, int topics, int iterations,
                             std::optional<SparseMatrix> termTopics = {});

/// Scores numbers of topics by log p(w, z) for each token (Griffiths and Steyvers, 2004), after a
/// short run on a sample. The cost of naming each token's topic is what stops it rising for ever.
Task<CountSearch> searchTopicCount(Context& context, const Bags& documents, int least, int most);

}  // namespace shelfwise
