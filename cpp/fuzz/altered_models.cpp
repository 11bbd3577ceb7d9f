#include "fuzz/altered_models.h"

#include <array>
#include <functional>
#include <iterator>
#include <limits>
#include <vector>

#include "clustering/centres.h"
#include "core/error.h"
#include "recommenders/content/compression.h"
#include "recommenders/content/ctr.h"
#include "recommenders/content/feed.h"
#include "recommenders/content/search.h"
#include "recommenders/content/tags.h"
#include "recommenders/content/topic_clusters.h"
#include "recommenders/linear/ease.h"
#include "recommenders/linear/factor_model.h"
#include "recommenders/linear/item_weights.h"
#include "recommenders/neural/autoencoder.h"
#include "recommenders/neural/autoencoder_network.h"
#include "recommenders/neural/ncf.h"
#include "recommenders/neural/ncf_network.h"
#include "recommenders/popularity.h"
#include "recommenders/ranking.h"
#include "recommenders/sequence/next_item.h"
#include "recommenders/subset.h"
#include "tests/support/content.h"
#include "topics/nmf_model.h"
#include "topics/top_terms.h"
#include "topics/training.h"

namespace shelfwise::fuzz {
namespace {

constexpr int kItems = 9;
constexpr int kTerms = 30;

struct Subject {
  Tensors tensors;
  std::function<void(const Tensors&)> loadAndUse;
};

void use(const RecommenderPtr& model) {
  requireIntact(model->items() == kItems, "the catalogue's items");
  Context context;
  const Floats users(kItems, 1);
  const Queries queries{
      std::make_shared<Log>(Events{kItems, {0, 2}, {3, 0}, {1, 2}, {}, {-1}, true}),
      fromEntries(1, kItems, {0}, {5}, {1}), false, 0.5F};
  rank(context, *model, users, queries, {5, {}, {}}).finish();
  rankSimilar(context, *model, users, {1}, 0, {5, {}, {}}).finish();
  explainScore(context, *model, *queries.histories, 6).finish();
}

void use(const TopicModel& model, const Bags& documents) {
  requireIntact(model.reads(kTerms, documents.split), "the vocabulary's terms");
  Context context;
  Mixtures(model.loads(context, documents).finish(), model.prior()).typical(2);
  topTerms(model.topicTerms(), 0, kTerms, 3, 0.5F);
}

void use(const ContentPtr& content) {
  const IndexPtr index = testing::indexOf(content, true);
  use(makeTfIdf(index));
  use(makeFeed(index));
  use(makeTopicClusters(index, Matrix(2, 3, 0.5F)));
  use(makeCandidateClusters(index, 2));
  for (const auto method : {Compression::kCombined, Compression::kByTopic}) {
    use(makeCompression(index, method));
  }
  searchScores(*index, {{{1, 25}, {2}, {0}, {3}, 0, false}});
  suggestTags(IndexedItems(index), 0, -1, {{25, {1}}}, 3);
  content->wordings();
  content->with(*content, sequence(kItems), {sequence(24), sequence(6), sequence(4)});
}

std::vector<Subject> trainSubjects() {
  Random random(1);
  Context context;
  const SparseMatrix log = testing::plantedGroups(12, kItems, 3, 0.9F, 0.1F, random);
  const ContentPtr content = testing::plantedContent(kItems, random);
  const Bags bags{content->counts, content->firstTag};
  const neural::TrainerOptions training{4, 0.01F, 0.1F, false, 0};
  const neural::AutoencoderOptions cdae{false, true, {4}, 2, {}, 1, 0.5F, true, kItems, 0, 0};
  LdaOptions lda;
  lda.topics = 3;
  lda.sweeps = 5;
  const Documents documents{bags.counts, bags.split, Ints(kItems), Matrix(kItems, 0)};
  const DistinctPoints points(documents, sequence(kItems), true, 0);
  const RecommenderPtr inner = makePopularity(selectColumns(log, Ints{1, 3, 4}));

  return {
      {makePopularity(log)->tensors(), [](const auto& t) { use(loadPopularity(t)); }},
      {makeSubset(inner, {1, 3, 4}, kItems)->tensors(),
       [=](const auto& t) { use(loadSubset(inner, t, kItems)); }},
      {trainEase(context, log, {1, 0, 4, true}).finish()->tensors(),
       [](const auto& t) { use(loadItemWeights(t)); }},
      {trainNextItem(context, log, {1, 1, 0.5F, 4, 3, 1, 0, {}}).finish()->tensors(),
       [](const auto& t) { use(loadNextItem(t)); }},
      {trainWmf(context, log, {3, 2, 0.1F, 0.1F}).finish()->tensors(),
       [](const auto& t) {
         Context own;
         use(FactorModel::load(own, t).finish());
       }},
      {neural::startAutoencoder(context, log, cdae, training).finish()->model()->tensors(),
       [](const auto& t) { use(neural::Autoencoder::load(t)); }},
      {neural::startNcf(context, log, {2, {4, 2}, 2}, training).finish()->model()->tensors(),
       [](const auto& t) { use(neural::Ncf::load(t)); }},
      {content->tensors(),
       [](const auto& t) {
         use(std::make_shared<Content>(Content::load(t, kItems, 24, 6, 4, 3)));
       }},
      {trainCtr(context, log, *content, {1, 1, 0.1F, 2}).finish()->tensors(),
       [=](const auto& t) {
         use(std::make_shared<Ctr>(testing::indexOf(content), CtrWeights::load(t, kItems, 3)));
       }},
      {trainLda(context, bags, lda).finish().model->tensors(),
       [=](const auto& t) { use(LdaModel::load(t), bags); }},
      {trainNmf(context, bags, 3, 5).finish().model->tensors(),
       [=](const auto& t) { use(NmfModel::load(t), bags); }},
      {Centres(points.weighting, Rule::kCosine)
           .with(points, {0, 1, 2, 0, 1, 2, 0, 1, 2}, 3)
           .tensors(),
       [=](const auto& t) {
         Context own;
         const Centres centres = Centres::load(t, kTerms, 0, 3);
         centres.place(own, centres.weighting().apply(documents), Ints(kItems, -1), {0, 1, 2})
             .finish();
       }},
  };
}

/// Four bytes: which tensor, what to do, where, and which value.
void alter(Tensors& tensors, std::span<const std::uint8_t> step) {
  constexpr int kMost = std::numeric_limits<int>::max();
  constexpr std::array kInts = {-1, kMost, -kMost, 1 << 24, 1 << 16, 1000};
  constexpr std::array kFloats = {0.0F,   -1.0F,  1e-38F,
                                  1e15F,  -1e15F, 1e9F,
                                  1e-12F, 3e38F,  std::numeric_limits<float>::quiet_NaN(),
                                  1.0F,   100.0F};
  auto& all = tensors.all();
  if (all.empty()) return;
  const auto entry = std::next(all.begin(), step[0] % sizeOf(all));
  Tensor& tensor = entry->second;
  const int whole = step[3] < 200 ? step[3] % 40 : kInts[step[3] % kInts.size()];
  const float real = kFloats[step[3] % kFloats.size()];
  const auto change = [&](auto& values, auto value) {
    if (step[1] % 8 == 0)
      std::ranges::fill(values, value);
    else if (!values.empty())
      values[step[2] % values.size()] = value;
  };
  switch (step[1] % 8) {
    case 1:
      all.erase(entry);
      break;
    case 2: {
      if (tensor.shape.empty()) break;
      // The file's reader has already matched each shape to its data.
      tensor.shape[step[2] % tensor.shape.size()] = step[3] % 40;
      std::size_t size = 1;
      for (const int side : tensor.shape) size *= side;
      if (tensor.isFloat)
        tensor.floats.resize(size, 1);
      else
        tensor.ints.resize(size, tensor.ints.empty() ? 0 : tensor.ints.back());
      break;
    }
    case 3:
      tensor = Tensor(std::next(all.begin(), step[2] % sizeOf(all))->second);
      break;
    default:
      change(tensor.floats, real);
      change(tensor.ints, whole);
  }
}

}  // namespace

bool loadAltered(std::span<const std::uint8_t> program) {
  static const std::vector<Subject> subjects = trainSubjects();
  if (program.empty()) return false;
  const Subject& subject = subjects[program[0] % subjects.size()];
  Tensors tensors = subject.tensors;
  for (std::size_t at = 1; at + 4 <= program.size(); at += 4)
    alter(tensors, program.subspan(at, 4));
  try {
    subject.loadAndUse(tensors);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace shelfwise::fuzz
