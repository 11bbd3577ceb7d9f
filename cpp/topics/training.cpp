#include "topics/training.h"

#include <algorithm>
#include <utility>

#include "factorization/nmf.h"
#include "kernels/tf_idf.h"
#include "kernels/vector.h"
#include "topics/nmf_model.h"

namespace shelfwise {
namespace {

constexpr std::uint64_t kSampleStream = 0x5A3B;
constexpr float kSampleTokens = 120'000;
constexpr int kTrialSweeps = 60;

/// Random documents, up to kSampleTokens in all, without the terms that they lack.
Bags sampleOf(const Bags& documents, Random random) {
  Ints order = sequence(documents.counts.rows);
  random.shuffle(order);
  float tokens = 0;
  std::erase_if(order, [&](int document) {
    if (tokens >= kSampleTokens) return true;
    tokens += sum(documents.counts.row(document).values);
    return false;
  });
  const SparseMatrix rows = selectRows(documents.counts, order);
  const Ints uses = columnCounts(rows);
  Ints used = sequence(rows.columns);
  std::erase_if(used, [&](int term) { return uses[term] == 0; });
  const auto split = std::ranges::lower_bound(used, documents.split) - used.begin();
  return {selectColumns(rows, used), documents.split < 0 ? -1 : static_cast<int>(split)};
}

}  // namespace

Task<TrainedTopics> trainLda(Context& context, const Bags& documents, LdaOptions options) {
  const Channels channels = channelsOf(documents);
  LdaFit fit = co_await fitLda(context, channels, std::move(options));
  TrainedTopics trained;
  trained.mixtures = std::make_shared<Mixtures>(std::move(fit.documentTopics), fit.model.alpha());
  trained.model = std::make_shared<LdaModel>(std::move(fit.model));
  trained.fit = fit.logLikelihood;
  co_return trained;
}

Task<TrainedTopics> trainNmf(Context& context, const Bags& documents, int topics, int iterations,
                             std::optional<SparseMatrix> termTopics) {
  Floats idf = inverseDocumentFrequencies(documents.counts);
  const SparseMatrix weights = tfIdf(documents.counts, idf, documents.split);
  const Matrix start = termTopics ? toDense(*termTopics) : Matrix();
  const NmfOptions options{topics, iterations, termTopics ? &start : nullptr};
  const Factorization factors = co_await factorize(context, weights, options);
  Floats sizes(topics);
  for (int row = 0; row < weights.rows; ++row) addScaled(sizes, 1, factors.documents.row(row));

  TrainedTopics trained;
  trained.model = std::make_shared<NmfModel>(std::move(idf), documents.split,
                                             toSparse(factors.terms), std::move(sizes));
  trained.mixtures =
      std::make_shared<Mixtures>(toSparse(factors.documents), trained.model->prior());
  trained.fit = factors.loss;
  co_return trained;
}

Task<CountSearch> searchTopicCount(Context& context, const Bags& documents, int least, int most) {
  const Channels sample = channelsOf(sampleOf(documents, context.random(kSampleStream)));
  const Ints counts = countsToTry(least, most);
  CountSearch search;
  for (const int count : counts) {
    context.report("choosing", sizeOf(search.counts), sizeOf(counts));
    LdaOptions options;
    options.topics = count;
    options.sweeps = kTrialSweeps;
    options.alpha = 0.1F;
    options.eta = {0.05F};
    options.phase = nullptr;
    const LdaFit fit = co_await fitLda(context, sample, options);
    if (!search.add(count, fit.logLikelihood)) break;
  }
  context.report("choosing", sizeOf(counts), sizeOf(counts));
  co_return search;
}

}  // namespace shelfwise
