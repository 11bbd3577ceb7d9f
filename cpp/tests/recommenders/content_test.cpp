#include "tests/support/content.h"

#include <doctest/doctest.h>

#include <set>

#include "kernels/vector.h"
#include "recommenders/content/compression.h"
#include "recommenders/content/ctr.h"
#include "recommenders/content/hybrid.h"
#include "recommenders/content/likeness.h"
#include "recommenders/content/lz78.h"
#include "recommenders/content/topic_clusters.h"
#include "recommenders/linear/ease.h"

namespace shelfwise::testing {
namespace {

constexpr int kItems = 30;

Floats scoresOf(const Recommender& model, const Ints& read) {
  Floats scores(model.items());
  model.score(SparseRow{read, Floats(read.size(), 1)}, scores);
  return scores;
}

/// LZ78 with a set of phrases.
float plainRatio(const Ints& source, const Ints& text) {
  std::set<Ints> phrases;
  Ints phrase;
  for (const int character : source) {
    phrase.push_back(character);
    if (phrases.insert(phrase).second) phrase.clear();
  }
  int codes = 0;
  for (auto start = text.begin(); start != text.end(); ++codes) {
    auto end = start + 1;
    while (end != text.end() && phrases.contains(Ints(start, end + 1))) ++end;
    start = end;
  }
  return static_cast<float>(codes) / static_cast<float>(text.size());
}

TEST_CASE("the LZ78 ratio matches a plain parse") {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    Ints source(random.below(300));
    Ints text(1 + random.below(100));
    for (int& character : source) character = 0x1F600 * random.below(3);
    for (int& character : text) character = 0x1F600 * random.below(4);
    const std::size_t half = source.size() / 2;
    const Lz78Dictionary dictionary(
        {std::span(source).first(half), std::span(source).subspan(half)});
    CHECK(dictionary.ratio(text) == plainRatio(source, text));
  }
}

TEST_CASE("likeness is the mean of the cosines, or of their powers") {
  Random random(2);
  const ContentPtr content = plantedContent(kItems, random);
  const Matrix terms = toDense(content->weigh(content->counts));
  const Matrix& vectors = content->vectors;
  const Floats byTerms = scoresOf(*makeTermLikeness(*content), {1, 4});
  const Floats byVectors = scoresOf(*makeVectorLikeness(vectors, 3), {1, 4});
  for (int item = 0; item < kItems; ++item) {
    const auto mean = [&](const Matrix& rows, int power) {
      return (std::pow(dot(rows.row(1), rows.row(item)), power) +
              std::pow(dot(rows.row(4), rows.row(item)), power)) /
             2;
    };
    CHECK(std::max(byTerms[item], 0.0F) == doctest::Approx(mean(terms, 1)));
    CHECK(byVectors[item] == doctest::Approx(mean(vectors, 3)));
  }
}

TEST_CASE("each ranker for a lone reader puts the planted subject first") {
  Random random(3);
  const ContentPtr content = plantedContent(kItems, random);
  Context context;
  std::vector rankers = {
      makeTopicClusters(*content, clusterMixtures(context, *content, 3).finish())};
  for (const int method : {0, 1, 2, 3})
    rankers.push_back(makeCompression(content, static_cast<Compression>(method)));
  for (const RecommenderPtr& ranker : rankers) {
    for (const int item : topK(scoresOf(*ranker, {0, 3, 6}), 7)) CHECK(item % 3 == 0);
  }
}

TEST_CASE("new rows replace and follow the old, and tags move aside for new words") {
  Random random(4);
  const ContentPtr content = plantedContent(kItems, random);
  Content rows = *plantedContent(2, random);
  rows.counts = fromEntries(2, 32, {0, 1}, {24, 31}, {2, 1});
  rows.firstTag = 25;
  const Content changed = content->with(rows, {5, kItems});
  CHECK(changed.counts.isWellFormed());
  CHECK(changed.items() == kItems + 1);
  const Matrix before = toDense(content->counts);
  const Matrix after = toDense(changed.counts);
  CHECK(after(5, 24) == 2);
  CHECK(after(kItems, 31) == 1);
  for (int term = 0; term < 30; ++term) {
    const int moved = term + int{term >= 24};
    CHECK(after(6, moved) == before(6, term));
    CHECK(changed.idf[moved] == content->idf[term]);
  }
}

/// Nobody has read the last three items.
SparseMatrix plantedLog(Random& random) {
  SparseMatrix log = plantedGroups(90, kItems - 3, 3, 0.6F, 0.03F, random);
  log.columns = kItems;
  return log;
}

TEST_CASE("CTR keeps an unread item at its topics, and out of the users' Gram matrix") {
  Random random(5);
  const ContentPtr content = plantedContent(kItems, random);
  Context context;
  const auto weights =
      trainCtr(context, plantedLog(random), *content, {1, 0.1F, 0.01F, 5}).finish();
  const auto model = makeCtr(*content, *weights);
  const Matrix vectors = model->tensors().matrix("items");
  CHECK(largestDifference(vectors.row(kItems - 1), content->mixtures.dense().row(kItems - 1)) == 0);
  const Matrix rated = selectRows(vectors, sequence(kItems - 3));
  CHECK(largestDifference(weights->gram.values, plainProduct(transposed(rated), rated).values) <
        1e-4F);
  const Floats scores = scoresOf(*model, {0, 3, 6});
  CHECK(scores[27] > std::max(scores[28], scores[29]));
}

TEST_CASE("a hybrid ranks an unread item among the read ones of its subject") {
  Random random(6);
  const ContentPtr content = plantedContent(kItems, random);
  Context context;
  const RecommenderPtr ease =
      trainEase(context, plantedLog(random), {10, 0, kItems, true}).finish();
  const auto hybrid = makeHybrid(ease, makeTermLikeness(*content), sequence(kItems - 3), 0.3F);
  const Ints best = topK(scoresOf(*hybrid, {0, 3, 6}), 10);
  for (const int item : best) CHECK(item % 3 == 0);
  CHECK(std::ranges::count(best, 27) == 1);
}

}  // namespace
}  // namespace shelfwise::testing
