#include "topics/lda.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/error.h"
#include "kernels/vector.h"
#include "topics/dirichlet_prior.h"
#include "topics/sampler.h"

namespace shelfwise {
namespace {

constexpr std::uint64_t kStream = 0x1DA;
/// Sweeps between two updates of α and of the reported likelihood.
constexpr int kReviewEvery = 10;
/// Counts are averaged over this many sweeps, spread over the last fifth.
constexpr int kSamples = 10;
constexpr float kUsualAlpha = 0.1F;

/// A sum of counts by topic for each row. Rows are in no order until `mean`.
class CountSum {
 public:
  CountSum(int rows, int topics) : sum_(topics), row_(topics) { sum_.offsets.resize(rows + 1); }

  /// `readRow(row, add)` calls `add(topic, count)` for the row's counts, and returns its work.
  template <class ReadRow>
  Task<> add(Context& context, ReadRow readRow) {
    SparseMatrix next(sum_.columns);
    next.indices.reserve(sum_.indices.size() * 5 / 4);
    next.values.reserve(next.indices.capacity());
    const auto addCount = [&](int topic, auto count) {
      if (row_[topic] == 0) next.indices.push_back(topic);
      row_[topic] += static_cast<float>(count);
    };
    for (int row = 0; row + 1 < sizeOf(sum_.offsets); ++row) {
      const SparseRow old = sum_.row(row);
      for (int at = 0; at < old.size(); ++at) addCount(old.indices[at], old.values[at]);
      const int work = old.size() + readRow(row, addCount);
      for (int at = sizeOf(next.values); at < next.entries(); ++at) {
        next.values.push_back(std::exchange(row_[next.indices[at]], 0.0F));
      }
      next.endRow();
      co_await context.spend(4 * kScalarWork * work);
    }
    sum_ = std::move(next);
    ++samples_;
  }

  SparseMatrix mean() const {
    // Transposing twice puts each row in order.
    SparseMatrix result = transposed(transposed(sum_));
    scale(result.values, 1 / static_cast<float>(samples_));
    return result;
  }

 private:
  SparseMatrix sum_;
  Floats row_;
  int samples_ = 0;
};

/// n[w,k] of each channel, summed over sweeps.
class TermSums {
 public:
  explicit TermSums(const GibbsSampler& sampler) : sampler_(sampler) {
    const Ints& firsts = sampler.layout().firstTerms;
    for (int channel = 0; channel + 1 < sizeOf(firsts); ++channel) {
      sums_.emplace_back(firsts[channel + 1] - firsts[channel], sampler.topics());
    }
  }

  Task<> add(Context& context) {
    for (int channel = 0; channel < sizeOf(sums_); ++channel) {
      const auto readTerm = [&](int index, const auto& addCount) {
        const TokenLayout& layout = sampler_.layout();
        const int term = layout.firstTerms[channel] + index;
        layout.forEachTokenOf(term, [&](int token) { addCount(sampler_.topicOf(token), 1); });
        return layout.tokensOfTerm[term];
      };
      co_await sums_[channel].add(context, readTerm);
    }
  }

  std::vector<SparseMatrix> means() const {
    std::vector<SparseMatrix> result;
    result.reserve(sums_.size());
    for (const CountSum& sum : sums_) result.push_back(sum.mean());
    return result;
  }

 private:
  const GibbsSampler& sampler_;
  std::vector<CountSum> sums_;
};

Ints pinnedTopicsOf(const LdaOptions& options, const TokenLayout& layout) {
  Ints pinned(layout.terms(), -1);
  for (const auto [channel, term, topic] : options.seeds) {
    const int index = layout.firstTerms.at(channel) + term;
    require(term >= 0 && index < layout.firstTerms.at(channel + 1), "a seed is a term");
    require(topic >= 0 && topic < options.topics, "a seed has a topic");
    pinned[index] = topic;
  }
  return pinned;
}

bool isSampled(int sweep, int sweeps) {
  const int spacing = std::max(sweeps / (5 * kSamples), 1);
  const int left = sweeps - sweep;
  return left % spacing == 0 && left / spacing < kSamples && left <= sweeps / 5;
}

}  // namespace

Task<LdaFit> fitLda(Context& context, const Channels& channels, LdaOptions options) {
  require(options.topics >= 1 && options.topics <= std::numeric_limits<std::uint16_t>::max() &&
              options.sweeps >= 1 && !channels.empty() && !options.eta.empty(),
          "LDA has topics, sweeps, channels and priors");
  options.eta.resize(channels.size(), options.eta.front());
  const bool learnsAlpha = options.alpha <= 0;
  const Random random = context.random(kStream);
  if (options.phase != nullptr) context.report(options.phase, 0, options.sweeps);

  const TokenLayout layout = co_await layOutTokens(context, channels);
  Floats firstAlpha = learnsAlpha ? options.firstAlpha : Floats();
  firstAlpha.resize(options.topics, learnsAlpha ? kUsualAlpha : options.alpha);
  GibbsSampler sampler(layout, firstAlpha, options.eta, pinnedTopicsOf(options, layout));
  co_await sampler.start(context, random.fork(0),
                         options.firstTopics ? &*options.firstTopics : nullptr);
  options.firstTopics.reset();

  TermSums termTopics(sampler);
  CountSum documentTopics(sizeOf(layout.documentLengths), options.topics);
  const auto readDocument = [&](int document, const auto& addCount) {
    sampler.forEachTopicOf(document, addCount);
    return std::min(layout.documentLengths[document] + 1, options.topics);
  };

  double logLikelihood = 0;
  for (int sweep = 1; sweep <= options.sweeps; ++sweep) {
    co_await sampler.sweep(context, random.fork(sweep));
    if (sweep == 1 || sweep % kReviewEvery == 0 || sweep == options.sweeps) {
      const MixtureCounts mixtures = co_await countMixtures(context, sampler);
      // Until topics have formed, the counts look like mixtures with a large α, which would keep
      // them so.
      if (learnsAlpha && sweep > options.sweeps / 4) {
        sampler.setAlpha(learnAlpha(mixtures, sampler.alpha(), kUsualAlpha));
      }
      logLikelihood = co_await logLikelihoodPerToken(context, sampler, mixtures);
      if (options.watch) {
        TermSums current(sampler);
        co_await current.add(context);
        options.watch(current.means());
      }
    }
    if (isSampled(sweep, options.sweeps)) {
      co_await termTopics.add(context);
      co_await documentTopics.add(context, readDocument);
    }
    if (options.phase != nullptr)
      context.report(options.phase, sweep, options.sweeps, -logLikelihood);
  }

  Floats alpha(sampler.alpha().begin(), sampler.alpha().end());
  co_return LdaFit{LdaModel(std::move(alpha), options.eta, termTopics.means()),
                   documentTopics.mean(), logLikelihood};
}

}  // namespace shelfwise
