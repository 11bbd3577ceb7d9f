#include "topics/sampler.h"

#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <numeric>

#include "topics/dirichlet_prior.h"

namespace shelfwise {
namespace {

/// log p(w, z), by drawing the tokens one after another from their Pólya urns.
double plainLogJoint(const TokenLayout& layout, const Ints& topicOfToken, const Floats& alpha,
                     const Floats& eta) {
  const double alphaTotal = std::accumulate(alpha.begin(), alpha.end(), 0.0);
  std::map<std::pair<int, int>, int> inDocument;
  std::map<std::pair<int, int>, int> inTerm;
  std::map<std::pair<int, int>, int> inChannel;
  Ints lengths(layout.documentLengths.size());
  double total = 0;
  for (int term = 0; term < layout.terms(); ++term) {
    const int channel = layout.channelOfTerm(term);
    const double size = layout.firstTerms[channel + 1] - layout.firstTerms[channel];
    layout.forEachTokenOf(term, [&](int token) {
      const int document = layout.documentOfToken[token];
      const int topic = topicOfToken[token];
      total += std::log((inDocument[{document, topic}]++ + double{alpha[topic]}) /
                        (lengths[document]++ + alphaTotal) *
                        (inTerm[{term, topic}]++ + double{eta[channel]}) /
                        (inChannel[{channel, topic}]++ + size * eta[channel]));
    });
  }
  return total;
}

Ints stateOf(const GibbsSampler& sampler) {
  Ints state(sampler.layout().tokens());
  for (int token = 0; token < sizeOf(state); ++token) state[token] = sampler.topicOf(token);
  return state;
}

/// The total variation between the sampler's visits and the enumerated posterior, over the states
/// as `summarize` sees them.
template <class Summarize>
double distanceFromPosterior(const Channels& channels, const Floats& alpha, const Floats& eta,
                             Summarize summarize) {
  constexpr int kSweeps = 60'000;
  Context context;
  const TokenLayout layout = layOutTokens(context, channels).finish();
  const int topics = sizeOf(alpha);

  std::map<int, double> difference;
  double mixtures = 0;
  Ints state(layout.tokens());
  for (int carry = 0; carry < sizeOf(state);) {
    const double probability = std::exp(plainLogJoint(layout, state, alpha, eta));
    difference[summarize(state)] += probability;
    mixtures += probability;
    for (carry = 0; carry < sizeOf(state) && ++state[carry] == topics; ++carry) state[carry] = 0;
  }

  GibbsSampler sampler(layout, alpha, eta, Ints(layout.terms(), -1));
  sampler.start(context, Random(0)).finish();
  for (int sweep = 1; sweep <= kSweeps; ++sweep) {
    sampler.sweep(context, Random(sweep)).finish();
    difference[summarize(stateOf(sampler))] -= mixtures / kSweeps;
  }
  double distance = 0;
  for (const auto& [summary, gap] : difference) distance += std::abs(gap) / mixtures / 2;
  return distance;
}

int inBase(int base, const Ints& digits) {
  return std::accumulate(digits.begin(), digits.end(), 0,
                         [base](int number, int digit) { return number * base + digit; });
}

Channel randomChannel(int documents, int length, int size, Random& random) {
  Channel channel{.size = size, .terms = {}};
  for (int document = 0; document < documents; ++document) {
    for (int token = random.below(2 * length); token > 0; --token) {
      channel.terms.push_back(random.below(1 + random.below(size)));
    }
    channel.offsets.push_back(sizeOf(channel.terms));
  }
  return channel;
}

TEST_CASE("LDA samples the exact posterior") {
  const Channels channels = {{3, {0, 3, 5}, {0, 0, 1, 1, 2}}};
  const auto whole = [](const Ints& state) { return inBase(2, state); };
  CHECK(distanceFromPosterior(channels, {0.3F, 0.9F}, {0.4F}, whole) < 0.015);
}

TEST_CASE("MM-LDA samples the exact posterior") {
  const Channels channels = {{2, {0, 2, 3}, {0, 1, 1}}, {5, {0, 1, 2}, {3, 3}}};
  const auto whole = [](const Ints& state) { return inBase(3, state); };
  CHECK(distanceFromPosterior(channels, {0.3F, 0.9F, 0.5F}, {0.2F, 0.7F}, whole) < 0.03);
}

TEST_CASE("the sparse path samples the exact posterior") {
  constexpr int kTopics = 35;
  const Channels channels = {{3, {0, 2, 3}, {0, 1, 1}}};
  Floats alpha(kTopics, 0.01F);
  alpha[2] = 0.4F;
  alpha[33] = 0.2F;
  // Which tokens share a topic, and which are in each of the two likely ones.
  const auto pattern = [](const Ints& z) {
    const auto kind = [](int topic) { return topic == 2 ? 1 : 2 * int{topic == 33}; };
    return inBase(3, {kind(z[0]), kind(z[1]), kind(z[2]), int{z[0] == z[1]}, int{z[1] == z[2]}});
  };
  CHECK(distanceFromPosterior(channels, alpha, {0.3F}, pattern) < 0.02);
}

TEST_CASE("the counts and the likelihood follow the tokens, on any number of threads") {
  Random random(3);
  const Channels channels = {randomChannel(900, 22, 2000, random),
                             randomChannel(900, 4, 50, random)};
  const Floats eta = {0.05F, 0.2F};
  ThreadPool::shared().grow(3);
  for (const int topics : {6, 70}) {
    const Floats alpha(topics, 0.2F);
    std::vector<Ints> states;
    for (const int threads : {1, 3}) {
      Context context(1, threads);
      const TokenLayout layout = layOutTokens(context, channels).finish();
      REQUIRE(layout.blocks > 1);
      GibbsSampler sampler(layout, alpha, eta, Ints(layout.terms(), -1));
      sampler.start(context, Random(0)).finish();
      for (int sweep = 1; sweep <= 5; ++sweep) sampler.sweep(context, Random(sweep)).finish();
      states.push_back(stateOf(sampler));

      const MixtureCounts mixtures = countMixtures(context, sampler).finish();
      CHECK(logLikelihoodPerToken(context, sampler, mixtures).finish() ==
            doctest::Approx(plainLogJoint(layout, states.back(), alpha, eta) / layout.tokens())
                .epsilon(1e-9));
    }
    CHECK(states[0] == states[1]);
  }
}

TEST_CASE("alpha is recovered from counts that it drew") {
  const Floats truth = {0.05F, 0.3F, 1};
  Random random(4);
  MixtureCounts mixtures{{}, std::vector<Exceedances>(3)};
  for (int document = 0; document < 4000; ++document) {
    Ints counts(3);
    for (int token = 0; token < 30; ++token) {
      float target = random.uniform() * (static_cast<float>(token) + 1.35F);
      int topic = 0;
      while (topic < 2 && (target -= static_cast<float>(counts[topic]) + truth[topic]) >= 0)
        ++topic;
      ++counts[topic];
    }
    mixtures.lengths.add(30);
    for (int topic = 0; topic < 3; ++topic) mixtures.topics[topic].add(counts[topic]);
  }
  Floats alpha(3, 0.1F);
  for (int update = 0; update < 20; ++update) alpha = learnAlpha(mixtures, alpha, 0.1F);
  for (int topic = 0; topic < 3; ++topic) CHECK(std::abs(alpha[topic] / truth[topic] - 1) < 0.1);
}

}  // namespace
}  // namespace shelfwise
