#include "bindings/bind.h"
#include "topics/nmf_model.h"
#include "topics/top_terms.h"
#include "topics/training.h"
#include "topics/warm_start.h"

namespace shelfwise::bindings {
namespace {

/// Where a running sampler leaves its topics for JavaScript to collect between steps.
struct Snapshot : Model {
  std::optional<SparseMatrix> topicTerms;
  Tensors tensors() const override { return {}; }
};

Task<TrainedTopics> trainWatched(Context& context, const Bags& documents, LdaOptions options,
                                 std::optional<std::shared_ptr<Snapshot>> snapshot) {
  if (snapshot) {
    options.watch = [to = *snapshot](const auto& counts) { to->topicTerms = joinChannels(counts); };
  }
  return trainLda(context, documents, std::move(options));
}

template <class Topics>
std::shared_ptr<Topics> loadTopics(const Tensors& tensors, int columns, int split) {
  auto model = std::make_shared<Topics>(Topics::load(tensors));
  requireIntact(model->reads(columns, split), "topics that match the vocabulary");
  return model;
}

}  // namespace

EMSCRIPTEN_BINDINGS(topics) {
  bindTask("trainLda", trainWatched);
  bindTask("trainNmf", trainNmf);
  bindTask("searchTopicCount", searchTopicCount);
  bindFunction("topicsOfClusters", topicsOfClusters);
  bindTask("topicsOfEarlier", topicsOfEarlier);
  // Topics × columns become the transpose, for other columns: each is an earlier one, or −1.
  bindFunction("termTopicsFor", [](const SparseMatrix& topicTerms, Ints columns, int topics) {
    SparseMatrix some = selectRows(topicTerms, sequence(std::min(topics, topicTerms.rows)));
    std::ranges::replace(columns, -1, some.columns++);
    while (some.rows < topics) some.endRow();
    return selectRows(transposed(some), columns);
  });
  bindFunction("makeSnapshot", [] { return std::make_shared<Snapshot>(); });
  bindFunction("takeSnapshot", [](Snapshot& from) { return std::exchange(from.topicTerms, {}); });

  bindFunction("loadLda", loadTopics<LdaModel>);
  bindFunction("loadNmf", loadTopics<NmfModel>);
  bindFunction("priorOf", [](const TopicModel& model) { return model.prior(); });
  bindFunction("topicTermsOf", [](const TopicModel& model) { return model.topicTerms(); });
  bindTask("inferMixtures",
           [](Context& context, const TopicModel& model,
              const Bags& documents) -> Task<std::shared_ptr<Mixtures>> {
             co_return std::make_shared<Mixtures>(co_await model.loads(context, documents),
                                                  model.prior());
           });
  bindFunction("topTerms", topTerms);
  bindTask("coherence", coherence);
  bindFunction("topicsOfTerms", topicsOfTerms);

  bindFunction("loadMixtures", [](const Tensors& tensors, int documents, int topics) {
    return std::make_shared<Mixtures>(Mixtures::load(tensors, documents, topics));
  });
  bindFunction("denseMixtures", [](const Mixtures& mixtures) { return mixtures.dense(); });
  bindFunction("mixtureOf", [](const Mixtures& mixtures, int document) {
    Floats mixture(mixtures.prior.size());
    mixtures.write(document, mixture);
    return mixtures.loads.row(document).empty() ? Floats() : mixture;
  });
  bindFunction("strongestTopics", [](const Mixtures& mixtures) { return mixtures.strongest(); });
  bindFunction("topicShares", [](const Mixtures& mixtures) { return mixtures.shares(); });
  bindFunction("sharesByBin", [](const Mixtures& mixtures, const Ints& binOfDocument, int bins) {
    return mixtures.sharesByBin(binOfDocument, bins);
  });
  bindFunction("selectMixtures", [](const Mixtures& mixtures, const Ints& rows) {
    return std::make_shared<Mixtures>(selectRows(mixtures.loads, rows), mixtures.prior);
  });
  bindFunction("typicalDocuments",
               [](const Mixtures& mixtures, int count) { return mixtures.typical(count); });
  bindFunction("nearestMixtures", [](const Mixtures& mixtures, const Floats& mixture, int count) {
    return mixtures.nearest(mixture, count);
  });
}

}  // namespace shelfwise::bindings
