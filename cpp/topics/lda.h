#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/context.h"
#include "topics/channel.h"
#include "topics/lda_model.h"

namespace shelfwise {

/// A term whose tokens all stay in one topic.
struct SeedTerm {
  int channel = 0;
  int term = 0;
  int topic = 0;

  SHELFWISE_FIELDS(channel, term, topic)
};

struct LdaOptions {
  int topics = 10;
  int sweeps = 200;
  /// The symmetric prior of the mixtures. At 0, one is learnt for each topic.
  float alpha = 0;
  /// The prior of the topics' terms: one value for each channel, or one for all.
  Floats eta = {0.01F};
  std::vector<SeedTerm> seeds;
  /// From warm_start.h. Without it, tokens start in random topics.
  std::optional<SparseMatrix> firstTopics;
  /// Where α is learnt, its values at first. They may be left out.
  Floats firstAlpha;
  /// The name of the phase in progress reports: a string literal, or null for none.
  const char* phase = "sampling";
  /// Is shown n[w,k] for each channel, every few sweeps.
  std::function<void(const std::vector<SparseMatrix>&)> watch;

  SHELFWISE_FIELDS(topics, sweeps, alpha, eta, seeds, firstTopics, firstAlpha)
};

struct LdaFit {
  LdaModel model;
  /// n[d,k], averaged over the last sweeps. `model.mixtures(documentTopics)` is θ.
  SparseMatrix documentTopics;
  /// log p(w, z) for each token, after the last sweep.
  double logLikelihood = 0;
};

/// LDA (Blei, Ng and Jordan, 2003) for one channel, and MM-LDA (Ramage et al., 2009) for two.
Task<LdaFit> fitLda(Context& context, const Channels& channels, LdaOptions options);

}  // namespace shelfwise
