#include "bindings/bind.h"
#include "recommenders/content/compression.h"
#include "recommenders/content/ctr.h"
#include "recommenders/content/feed.h"
#include "recommenders/content/hybrid.h"
#include "recommenders/content/reasons.h"
#include "recommenders/content/search.h"
#include "recommenders/content/tags.h"
#include "recommenders/content/topic_clusters.h"
#include "recommenders/content/topic_terms.h"
#include "text/copies.h"

namespace shelfwise::bindings {
namespace {

struct ContentRows {
  SparseMatrix counts;
  int firstTag = 0;
  Ints unknown;
  Sequences titles;
  Ints untitled;
  Matrix vectors;
  Sequences texts;
  std::optional<std::shared_ptr<Mixtures>> mixtures;
  /// Each item's row of `mixtures`, where that is not its own.
  std::optional<Ints> mixtureRows;

  SHELFWISE_FIELDS(counts, firstTag, unknown, titles, untitled, vectors, texts, mixtures,
                   mixtureRows)
};

ContentPtr makeContent(ContentRows given) {
  Content rows;
  rows.mixtures =
      given.mixtures ? **given.mixtures : Mixtures(toSparse(Matrix(given.counts.rows, 0)), {});
  if (given.mixtureRows) rows.mixtures.loads = selectRows(rows.mixtures.loads, *given.mixtureRows);
  rows.counts = std::move(given.counts);
  rows.firstTag = given.firstTag;
  rows.unknown = std::move(given.unknown);
  rows.titles = std::move(given.titles);
  rows.untitled = std::move(given.untitled);
  rows.vectors = std::move(given.vectors);
  rows.texts = std::move(given.texts);
  return std::make_shared<Content>(Content::of(std::move(rows)));
}

struct ContentSize {
  int items = 0;
  int entries = 0;
  int vectorLength = 0;
  int characters = 0;

  SHELFWISE_FIELDS(items, entries, vectorLength, characters)
};

Task<Ints> findDuplicates(Context& context, const Content& content, float threshold) {
  const Sequences wordings = content.wordings();
  const CopyRule rule{.threshold = threshold, .width = 1, .kinds = {}};
  co_return co_await findCopies(context, wordings, rule);
}

}  // namespace

EMSCRIPTEN_BINDINGS(content) {
  bindFunction("makeContent", makeContent);
  bindFunction("loadContent", [](const Tensors& tensors, int items, int words, int tags,
                                 int titleWords, int topics) {
    return std::make_shared<Content>(
        Content::load(tensors, items, words, tags, titleWords, topics));
  });
  bindFunction("measureContent", [](const Content& content) {
    return ContentSize{content.items(), content.counts.entries(), content.vectors.columns,
                       sizeOf(content.texts.terms)};
  });
  bindFunction("vectorLengthWithout", [](const Content& content, const Ints& positions) {
    return content.vectorLengthWithout(positions);
  });
  bindFunction("usesWith", [](const Content& content, const Content& rows, const Ints& positions) {
    return content.usesWith(rows, positions);
  });
  bindFunction("contentWith", [](const Content& content, const Content& rows, const Ints& positions,
                                 const TermNumbers& numbers) {
    return std::make_shared<Content>(content.with(rows, positions, numbers));
  });
  bindFunction("forgetRemoved", forgetRemoved);
  bindFunction("countsOf", [](const Content& content) { return content.counts; });
  bindFunction("mixturesOfContent",
               [](const Content& content) { return std::make_shared<Mixtures>(content.mixtures); });
  bindTask("indexContent", ContentIndex::of);

  bindFunction("makeTfIdf", makeTfIdf);
  bindFunction("makeFeed", makeFeed);
  bindFunction("makeCompression", makeCompression);
  bindTask("clusterMixtures", clusterMixtures);
  bindFunction("makeTopicClusters", makeTopicClusters);
  bindFunction("makeCandidateClusters", makeCandidateClusters);
  bindFunction("loadMatrix", [](const Tensors& tensors) { return tensors.matrix("matrix"); });
  bindFunction("makeHybrid", makeHybrid);
  bindFunction("widenLog", [](const Log& log, const Ints& members, int columns) {
    return std::make_shared<Log>(log.filtered(
        columns, [&](int /*user*/, int at) { return members[log.entries().indices[at]]; }));
  });

  bindTask("trainCtr", trainCtr);
  bindFunction("loadCtrWeights", [](const Tensors& tensors, int items, int topics) {
    return std::make_shared<CtrWeights>(CtrWeights::load(tensors, items, topics));
  });
  bindFunction("makeCtr", [](IndexPtr index, const CtrWeights& weights) {
    return std::make_shared<Ctr>(std::move(index), weights);
  });
  bindTask("unreadNdcg", [](Context& context, const Ctr& model, const Log& histories,
                            const SparseMatrix& targets) {
    return model.unreadNdcg(context, histories, targets);
  });
  bindFunction("userVector", [](const Ctr& model, const SparseMatrix& histories) {
    return model.userOf(histories.row(0));
  });

  bindFunction("withQueries", [](const ContentBased& model, const Content& queries) {
    return model.withQueries(queries);
  });
  bindFunction("termsOfItem", [](const ContentBased& model, int item) {
    return model.indexed().place(item).terms.indices;
  });
  bindFunction("sharedTerms",
               [](const ContentBased& model, const SparseMatrix& histories, int item) {
                 return sharedTerms(model.indexed(), histories.row(0), item);
               });
  bindFunction("meanMixture", [](const ContentBased& model, const SparseMatrix& histories) {
    return meanMixture(model.indexed(), histories.row(0));
  });
  bindFunction("searchScores", searchScores);
  bindFunction("suggestTags", [](const ContentBased& model, int item, int ignored,
                                 const std::vector<NamedTag>& named, int count) {
    return suggestTags(model.indexed(), item, ignored, named, count);
  });
  bindTask("findDuplicates", findDuplicates);
}

}  // namespace shelfwise::bindings
