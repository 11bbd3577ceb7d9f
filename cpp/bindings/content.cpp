#include "bindings/bind.h"
#include "recommenders/content/compression.h"
#include "recommenders/content/ctr.h"
#include "recommenders/content/hybrid.h"
#include "recommenders/content/likeness.h"
#include "recommenders/content/topic_clusters.h"

namespace shelfwise::bindings {
namespace {

ContentPtr makeContent(SparseMatrix counts, int firstTag, Matrix vectors, Channel texts,
                       std::optional<std::shared_ptr<Mixtures>> mixtures) {
  Content rows;
  rows.mixtures = mixtures ? **mixtures : Mixtures(toSparse(Matrix(counts.rows, 0)), {});
  rows.counts = std::move(counts);
  rows.firstTag = firstTag;
  rows.vectors = std::move(vectors);
  rows.texts = std::move(texts);
  return std::make_shared<Content>(Content::of(std::move(rows)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(content) {
  bindFunction("makeContent", makeContent);
  bindFunction(
      "loadContent", [](const Tensors& tensors, int items, int words, int tags, int topics) {
        return std::make_shared<Content>(Content::load(tensors, items, words, tags, topics));
      });
  bindFunction("contentWith",
               [](const Content& content, const Content& rows, const Ints& positions) {
                 return std::make_shared<Content>(content.with(rows, positions));
               });
  bindFunction("vectorLengthOf", [](const Content& content) { return content.vectors.columns; });
  bindFunction("sharedTerms", sharedTerms);
  bindFunction("meanMixture", meanMixture);

  bindFunction("makeTermLikeness", makeTermLikeness);
  bindFunction("makeVectorLikeness", [](const Content& content, int power) {
    return makeVectorLikeness(content.vectors, power);
  });
  bindFunction("makeTopicLikeness", [](const Content& content, int power) {
    return makeVectorLikeness(rootMixtures(content.mixtures), power);
  });
  bindFunction("makeCompression", makeCompression);
  bindTask("clusterMixtures", clusterMixtures);
  bindFunction("makeTopicClusters", makeTopicClusters);
  bindFunction("loadMatrix", [](const Tensors& tensors) { return tensors.matrix("matrix"); });
  bindFunction("makeHybrid", makeHybrid);

  bindTask("trainCtr", trainCtr);
  bindFunction("loadCtrWeights", [](const Tensors& tensors, int items, int topics) {
    return std::make_shared<CtrWeights>(CtrWeights::load(tensors, items, topics));
  });
  bindFunction("makeCtr", makeCtr);
  bindTask("unreadNdcg", unreadNdcg);
  bindFunction("userVector", [](const FactorModel& model, const SparseMatrix& histories) {
    return model.userOf(histories.row(0));
  });
}

}  // namespace shelfwise::bindings
