#include "topics/dirichlet_prior.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace shelfwise {

void Exceedances::add(int count) {
  if (count == 0) return;
  if (count > sizeOf(histogram_)) histogram_.resize(count);
  ++histogram_[count - 1];
}

template <class Term>
double Exceedances::sum(Term term) const {
  double total = 0;
  int exceeding = 0;
  for (int level = sizeOf(histogram_) - 1; level >= 0; --level) {
    exceeding += histogram_[level];
    total += exceeding * term(level);
  }
  return total;
}

double Exceedances::logRising(double prior) const {
  return sum([prior](int level) { return std::log(prior + level); });
}

double Exceedances::slope(double prior) const {
  return sum([prior](int level) { return 1 / (prior + level); });
}

Task<MixtureCounts> countMixtures(Context& context, const GibbsSampler& sampler) {
  const Ints& lengths = sampler.layout().documentLengths;
  MixtureCounts mixtures{{}, std::vector<Exceedances>(sampler.topics())};
  for (int document = 0; document < sizeOf(lengths); ++document) {
    mixtures.lengths.add(lengths[document]);
    sampler.forEachTopicOf(document,
                           [&](int topic, int count) { mixtures.topics[topic].add(count); });
    co_await context.spend(2 * kScalarWork * std::min(lengths[document] + 1, sampler.topics()));
  }
  co_return mixtures;
}

Floats learnAlpha(const MixtureCounts& mixtures, std::span<const float> alpha, float usual) {
  constexpr int kRounds = 5;
  // As strong as one document. It keeps α of an unused topic above 0, and α of one document finite.
  constexpr double kPriorWeight = 1;
  Floats learnt(alpha.begin(), alpha.end());
  for (int round = 0; round < kRounds; ++round) {
    const double total = std::accumulate(learnt.begin(), learnt.end(), 0.0);
    const double denominator = mixtures.lengths.slope(total) + kPriorWeight;
    for (int topic = 0; topic < sizeOf(learnt); ++topic) {
      const double numerator = learnt[topic] * mixtures.topics[topic].slope(learnt[topic]);
      learnt[topic] = static_cast<float>((numerator + kPriorWeight * usual) / denominator);
    }
  }
  return learnt;
}

Task<double> logLikelihoodPerToken(Context& context, const GibbsSampler& sampler,
                                   const MixtureCounts& mixtures) {
  const TokenLayout& layout = sampler.layout();
  if (layout.tokens() == 0) co_return 0;

  const auto alpha = sampler.alpha();
  double total = -mixtures.lengths.logRising(std::accumulate(alpha.begin(), alpha.end(), 0.0));
  for (int topic = 0; topic < sampler.topics(); ++topic) {
    total += mixtures.topics[topic].logRising(alpha[topic]);
  }

  Ints counts(sampler.topics());
  for (int channel = 0; channel < sizeOf(sampler.eta()); ++channel) {
    const int first = layout.firstTerms[channel];
    const int end = layout.firstTerms[channel + 1];
    if (first == end) continue;
    Exceedances terms;
    for (int term = first; term < end; ++term) {
      layout.forEachTokenOf(term, [&](int token) { ++counts[sampler.topicOf(token)]; });
      layout.forEachTokenOf(
          term, [&](int token) { terms.add(std::exchange(counts[sampler.topicOf(token)], 0)); });
      co_await context.spend(3 * kScalarWork * layout.tokensOfTerm[term]);
    }
    const double eta = sampler.eta()[channel];
    const double prior = eta * (end - first);
    total += terms.logRising(eta);
    for (int topic = 0; topic < sampler.topics(); ++topic) {
      // NOLINTNEXTLINE(concurrency-mt-unsafe): it only sets `signgam`, which nothing reads.
      total -= std::lgamma(sampler.total(channel, topic) + prior) - std::lgamma(prior);
    }
  }
  co_return total / layout.tokens();
}

}  // namespace shelfwise
