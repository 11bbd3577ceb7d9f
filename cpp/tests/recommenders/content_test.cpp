#include "tests/support/content.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "kernels/tf_idf.h"
#include "kernels/vector.h"
#include "recommenders/content/compression.h"
#include "recommenders/content/ctr.h"
#include "recommenders/content/feed.h"
#include "recommenders/content/hybrid.h"
#include "recommenders/content/lz78.h"
#include "recommenders/content/similarity.h"
#include "recommenders/content/topic_clusters.h"
#include "recommenders/content/topic_terms.h"
#include "recommenders/linear/ease.h"

namespace shelfwise::testing {
namespace {

constexpr int kItems = 30;

Floats scoresOf(const Recommender& model, const Ints& read) {
  Floats scores(model.items());
  model.score(SparseRow{read, Floats(read.size(), 1)}, scores);
  return scores;
}

/// LZ78 with a set of phrases. A code is the longest phrase that matches, and one more character.
float plainRatio(const Ints& source, const Ints& text) {
  std::set<Ints> phrases;
  Ints phrase;
  for (const int character : source) {
    phrase.push_back(character);
    if (phrases.insert(phrase).second) phrase.clear();
  }
  int codes = 0;
  phrase.clear();
  for (const int character : text) {
    codes += phrase.empty() ? 1 : 0;
    phrase.push_back(character);
    if (!phrases.contains(phrase)) phrase.clear();
  }
  return static_cast<float>(codes) / static_cast<float>(text.size());
}

float cosineOf(std::span<const float> a, std::span<const float> b) {
  return dot(a, b) / norm(a) / norm(b);
}

TEST_CASE("an LZ78 code takes the character after its phrase") {
  // The phrases are a, b and ab. The text is then ab·c, a·a, b·a and b.
  const Ints source = {'a', 'b', 'a', 'b'};
  const Ints text = {'a', 'b', 'c', 'a', 'a', 'b', 'a', 'b'};
  CHECK(Lz78Dictionary({source}).ratio(text) == 4.0F / 8);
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

TEST_CASE("prdc, prdcud and combined follow their equations") {
  Random random(7);
  const ContentPtr content = plantedContent(kItems, random);
  const auto textOf = [&](int item) {
    return Ints(content->texts.document(item).begin(), content->texts.document(item).end());
  };
  Ints joined = textOf(1);
  for (const int character : textOf(5)) joined.push_back(character);
  const Matrix counts = toDense(content->counts);
  const Ints uses = columnCounts(content->counts);
  const auto weighed = [&](const Ints& items) {
    Floats row(counts.columns);
    for (const int item : items) addScaled(row, 1, counts.row(item));
    const float total = sum(row);
    for (int term = 0; term < sizeOf(row); ++term) {
      const float rarity = std::log(kItems / static_cast<float>(uses[term]));
      row[term] = std::log(row[term] + 1) / std::log(total) * rarity;
    }
    return row;
  };
  const auto by = [&](Compression method) {
    return scoresOf(*makeCompression(indexOf(content), method), {1, 5});
  };
  const Floats prdc = by(Compression::kPrdc);
  const Floats prdcud = by(Compression::kPrdcud);
  const Floats combined = by(Compression::kCombined);
  for (int item = 0; item < kItems; ++item) {
    const Ints text = textOf(item);
    const float least = std::min(plainRatio(textOf(1), text), plainRatio(textOf(5), text));
    const float saving = -std::log(plainRatio(joined, text));
    CHECK(prdc[item] == doctest::Approx(-std::log(least)));
    CHECK(prdcud[item] == doctest::Approx(saving));
    CHECK(combined[item] == doctest::Approx(saving * cosineOf(weighed({1, 5}), weighed({item}))));
  }
}

TEST_CASE("Yamamoto's topic-clusters takes the largest cosine of θ within a candidate's cluster") {
  Random random(8);
  const ContentPtr content = plantedContent(kItems, random);
  Content rows = *content;
  Matrix loads = toDense(rows.mixtures.loads);
  for (int item = 0; item < kItems; ++item) loads(item, item % 3) += 4 + random.uniform();
  rows.mixtures.loads = toSparse(loads);
  const Matrix theta = rows.mixtures.dense();
  const auto model = makeCandidateClusters(indexOf(std::make_shared<Content>(rows)), 3);
  const Ints viewed = {0, 1, 3};
  const Ints candidates = {6, 7, 8, 9, 10, 11, 14};
  Floats scores(kItems);
  model->scoreAmong(SparseRow{viewed, Floats(3, 1)}, candidates, scores);
  for (const int item : candidates) {
    // The subjects are far apart, so they are the clusters. Nothing was viewed in the third.
    float expected = -1;
    for (const int other : viewed) {
      const float cosine = cosineOf(theta.row(item), theta.row(other));
      expected = std::max(expected, item % 3 == other % 3 ? cosine : cosine - 1);
    }
    CHECK(scores[item] == doctest::Approx(expected));
  }
}

TEST_CASE("tf-idf is the mean cosine of plain tf-idf rows") {
  Random random(2);
  Content rows = *plantedContent(kItems, random);
  rows.vectors = Matrix(kItems, 0);
  for (float& count : rows.counts.values) count = static_cast<float>(1 + random.below(3));
  const Matrix terms = toDense(tfIdf(rows.counts, inverseDocumentFrequencies(rows.counts)));
  const Floats scores = scoresOf(*makeTfIdf(indexOf(std::make_shared<Content>(rows))), {1, 4});
  for (int item = 0; item < kItems; ++item) {
    const float mean =
        (dot(terms.row(1), terms.row(item)) + dot(terms.row(4), terms.row(item))) / 2;
    CHECK(std::max(scores[item], 0.0F) == doctest::Approx(mean));
  }
}

TEST_CASE("sparse topic cosines are those of the dense directions") {
  Random random(9);
  const ContentPtr content = plantedContent(kItems, random);
  const TopicSpace space(content->mixtures);
  const auto plain = [&](int item) {
    Floats roots(3);
    addScaled(roots, 1, content->mixtures.loads.row(item));
    for (float& value : roots) value = std::sqrt(value);
    // The prior is even.
    const float mean = sum(roots) / 3;
    for (float& value : roots) value -= 0.9F * mean;
    return roots;
  };
  Floats cosines(kItems);
  space.cosines(space.place(content->mixtures.loads.row(2)), cosines);
  for (int item = 0; item < kItems; ++item) {
    CHECK(cosines[item] == doctest::Approx(cosineOf(plain(2), plain(item))).epsilon(1e-4));
    const Floats direction = space.direction(content->mixtures.loads.row(item));
    CHECK(dot(direction, plain(item)) == doctest::Approx(norm(plain(item))).epsilon(1e-4));
  }
}

TEST_CASE("similarity is symmetric, is 1 for an item itself, and is the same among a few") {
  Random random(10);
  const IndexPtr index = indexOf(plantedContent(kItems, random), true);
  const IndexedItems items(index);
  const Floats own = similarities(*index, items.place(4), sequence(kItems));
  CHECK(own[4] == doctest::Approx(1).epsilon(1e-4));
  for (int item = 0; item < kItems; ++item) {
    CHECK(similarities(*index, items.place(item), {4})[0] ==
          doctest::Approx(own[item]).epsilon(1e-4));
    CHECK(similarities(*index, items.place(4), {item})[0] == own[item]);
  }
}

TEST_CASE("each content-based method puts the planted subject first") {
  Random random(3);
  Content rows = *plantedContent(kItems, random);
  rows.vectors = Matrix(kItems, 0);
  const auto content = std::make_shared<Content>(rows);
  const IndexPtr index = indexOf(content, true);
  Context context;
  std::vector models = {makeFeed(index),
                        makeTopicClusters(index, clusterMixtures(context, *content, 3).finish())};
  for (const int method : {0, 1, 2, 3}) {
    models.push_back(makeCompression(index, static_cast<Compression>(method)));
  }
  for (const RecommenderPtr& model : models) {
    for (const int item : topK(scoresOf(*model, {0, 3, 6}), 7)) CHECK(item % 3 == 0);
  }
}

TEST_CASE("new rows replace and follow the old, and terms take their new numbers") {
  Random random(4);
  const ContentPtr content = plantedContent(kItems, random);
  Content rows = *plantedContent(2, random);
  rows.counts = fromEntries(2, 32, {0, 1}, {24, 31}, {2, 1});
  rows.firstTag = 25;
  const TermNumbers uses = content->usesWith(rows, {5, kItems});
  CHECK(uses.words[24] == 1);
  CHECK(uses.tags[6] == 1);
  Ints words = sequence(25);
  std::ranges::reverse(words);
  const Content changed = content->with(rows, {5, kItems}, {words, sequence(7), sequence(4)});
  CHECK(changed.counts.isWellFormed());
  CHECK(changed.items() == kItems + 1);
  const Matrix before = toDense(content->counts);
  const Matrix after = toDense(changed.counts);
  CHECK(after(5, 0) == 2);
  CHECK(after(kItems, 31) == 1);
  for (int term = 0; term < 30; ++term) {
    CHECK(after(6, term < 24 ? 24 - term : term + 1) == before(6, term));
  }
}

TEST_CASE("topics keep no more of a term's tokens than the items have") {
  const LdaModel model({1, 1}, {0.1F},
                       {fromEntries(4, 2, {0, 0, 1, 2, 3}, {0, 1, 0, 1, 1}, {6, 2, 2, 3, 1})});
  Content content;
  content.counts = fromEntries(2, 3, {0, 1, 0, 1, 0}, {2, 2, 1, 1, 0}, {3, 1, 1, 1, 1});
  // The first term lost half its tokens, the third is left in one item, and the fourth is gone.
  const ContentTopics kept = forgetRemoved(model, {2, 1, 0, -1}, content, 2, 2);
  CHECK(kept.columns == Ints{1, 2});
  CHECK(toDense(kept.model->termTopics(0)).values == Floats{2, 0, 3, 1});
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
  const auto model = std::make_shared<Ctr>(indexOf(content), *weights);
  Matrix vectors = content->mixtures.dense();
  addScaled(vectors.values, 1, weights->offsets.values);
  CHECK(norm(weights->offsets.row(kItems - 1)) == 0);
  const Matrix rated = selectRows(vectors, sequence(kItems - 3));
  CHECK(largestDifference(weights->gram.values, plainProduct(transposed(rated), rated).values) <
        1e-4F);
  const Floats scores = scoresOf(*model, {0, 3, 6});
  CHECK(scores[27] > std::max(scores[28], scores[29]));
}

TEST_CASE("a hybrid ranks an unread item among the read ones of its subject") {
  Random random(6);
  const ContentPtr content = plantedContent(kItems, random);
  content->vectors = Matrix(kItems, 0);
  Ints users(kItems - 3, 20);
  users.resize(kItems);
  Context context;
  const RecommenderPtr ease =
      trainEase(context, plantedLog(random), {10, 0, kItems, true}).finish();
  const auto hybrid = makeHybrid(indexOf(content), ease, users, 0.3F, false);
  const Ints best = topK(scoresOf(*hybrid, {0, 3, 6}), 10);
  for (const int item : best) CHECK(item % 3 == 0);
  CHECK(std::ranges::count(best, 27) == 1);
}

}  // namespace
}  // namespace shelfwise::testing
