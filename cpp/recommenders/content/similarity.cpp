#include "recommenders/content/similarity.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/gemm.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr float kHubPenalty = 2;
/// Orders the items that share no term, while they stay near 0.
constexpr float kFloor = 0.02F;
constexpr float kLatentWeight = 0.6F;
/// A feed matches this many terms of each item: the others are common, and so cost the most.
constexpr int kFeedTerms = 32;
/// Once the mean is gone, unrelated vectors are often opposed. That says little.
constexpr float kOpposedWeight = 0.1F;

// As selects, which the compiler turns into SIMD.
float larger(float a, float b) { return a < b ? b : a; }
float smaller(float a, float b) { return b < a ? b : a; }

void lowerHubs(const ContentIndex& index, float hubness, Floats& cosines) {
  const float* others = index.hubness.data();
  for (int item = 0; item < sizeOf(cosines); ++item) {
    const float c = smaller(cosines[item], 1);
    cosines[item] = c * c / (c + kHubPenalty * (hubness + others[item]) * (1 - c) + 1e-20F);
  }
}

/// Keeps the entries of `among`.
void narrow(Floats& all, const Ints& among) {
  if (all.size() == among.size()) return;
  Floats some(among.size());
  for (int at = 0; at < sizeOf(among); ++at) some[at] = all[among[at]];
  all = std::move(some);
}

/// Each point's product with each of the rows that `among` names.
Matrix products(const Matrix& points, const Matrix& rows, const Ints& among) {
  Matrix result(points.rows, sizeOf(among));
  if (points.columns == 0 || among.empty()) return result;
  const Matrix some = sizeOf(among) < rows.rows ? selectRows(rows, among) : Matrix();
  const Matrix& right = some.rows > 0 ? some : rows;
  // A product first copies the catalogue into panels, which one point does not repay.
  if (points.rows == 1) {
    multiplyVector(result.row(0), right, points.row(0));
  } else {
    gemm(result, points, transpose(right));
  }
  return result;
}

Matrix stacked(std::span<const Placed> items, Floats Placed::* member, int columns) {
  Matrix result(sizeOf(items), columns);
  for (int at = 0; at < result.rows; ++at) {
    std::ranges::copy(items[at].*member, result.row(at).begin());
  }
  return result;
}

Matrix latentCosines(const ContentIndex& index, std::span<const Placed> items, const Ints& among) {
  const Matrix& points = index.latent.points();
  return products(stacked(items, &Placed::latent, points.columns), points, among);
}

/// It has no rows if none of the items has a vector.
Matrix vectorCosines(const ContentIndex& index, std::span<const Placed> items, const Ints& among) {
  if (std::ranges::all_of(items, [](const Placed& item) { return item.vector.empty(); })) return {};
  const Matrix& vectors = index.content->vectors;
  const Matrix points = stacked(items, &Placed::vector, vectors.columns);
  Matrix result = products(points, vectors, among);
  for (int at = 0; at < result.rows; ++at) {
    index.vectors.toCosines(points.row(at), among, result.row(at));
  }
  return result;
}

/// Gives the items that have both terms and a vector the scores that their terms alone would share
/// out, in the order of `joined`. They then take no more of a list than they would without vectors.
void keepPlaces(const ContentIndex& index, Floats text, std::span<float> joined) {
  constexpr int kPlaces = 300;
  constexpr float kOwnShare = 1e-3F;
  Floats own(joined.begin(), joined.end());
  for (int item = 0; item < index.items(); ++item) {
    if (!index.vectors.has(item) || !index.hasTerms(item)) own[item] = text[item] = kNoScore;
  }
  const Ints order = topK(own, kPlaces);
  const Ints places = topK(text, kPlaces);
  if (order.empty() || order.size() != places.size()) return;
  const auto placed = [&](int item, float place) {
    return (1 - kOwnShare) * place + kOwnShare * own[item];
  };
  const float last = own[order.back()];
  const float ratio = last > 0 ? text[places.back()] / last : 0;
  for (int item = 0; item < index.items(); ++item) {
    if (own[item] != kNoScore) joined[item] = placed(item, ratio * larger(own[item], 0));
  }
  for (int at = 0, tied = 0; at < sizeOf(order); ++at) {
    if (own[order[at]] != own[order[tied]]) tied = at;
    joined[order[at]] = placed(order[at], text[places[tied]]);
  }
}

/// Averages `vectors` into `text`, for the items that have one. Where many lack one, `among` is
/// all.
void joinVectors(const ContentIndex& index, bool hasTerms, std::span<const float> vectors,
                 const Ints& among, std::span<float> text) {
  const Floats alone(text.begin(), text.end());
  for (int at = 0; at < sizeOf(among); ++at) {
    if (!index.vectors.has(among[at])) continue;
    const bool hasBoth = hasTerms && index.hasTerms(among[at]);
    text[at] = hasBoth ? (text[at] + vectors[at]) / 2 : vectors[at];
  }
  if (hasTerms && index.lacksVectors) keepPlaces(index, alone, text);
}

bool needsAll(const ContentIndex& index, const Ints& among) {
  return index.lacksVectors && index.content->vectors.columns > 0 && sizeOf(among) < index.items();
}

SparseVector withoutZeros(const Floats& dense) {
  SparseVector sparse;
  for (int index = 0; index < sizeOf(dense); ++index) {
    if (dense[index] == 0) continue;
    sparse.indices.push_back(index);
    sparse.values.push_back(dense[index]);
  }
  return sparse;
}

Floats similaritiesAmong(const ContentIndex& index, const Placed& item, const Ints& among) {
  const bool refined = index.options.refined;
  Floats scores(index.items());
  index.terms.addProducts(item.terms, refined ? 0.5F : 1, scores);
  index.families.addProducts(item.families, 0.5F, scores);
  lowerHubs(index, item.hubness, scores);
  narrow(scores, among);

  if (refined) {
    Floats topics(index.items());
    index.topics.cosines(item.topics, topics);
    narrow(topics, among);
    const Floats latent = latentCosines(index, {&item, 1}, among).values;
    const float topicWeight = index.topicTrust;
    const float latentWeight = kLatentWeight * index.latentTrust;
    const float unit = 1 / (1 + (1 + kFloor) * (topicWeight + latentWeight));
    for (int at = 0; at < sizeOf(scores); ++at) {
      const float x = scores[at];
      const float lift = topicWeight * larger(topics[at], x) + latentWeight * larger(latent[at], x);
      scores[at] = smaller((x + (x + kFloor) * lift) * unit, 1);
    }
  }
  if (!item.vector.empty()) {
    Floats vectors = vectorCosines(index, {&item, 1}, among).values;
    for (float& cosine : vectors) cosine = larger(cosine, kOpposedWeight * cosine);
    joinVectors(index, !item.terms.indices.empty(), vectors, among, scores);
  }
  return scores;
}

Matrix affinitiesAmong(const ContentIndex& index, const std::vector<Placed>& items,
                       const Ints& among) {
  Matrix result = latentCosines(index, items, among);
  Matrix vectors = vectorCosines(index, items, among);
  const float topicWeight = index.topicTrust;
  const float latentWeight = index.latentTrust - kLatentWeight * topicWeight;
  Floats terms;
  Floats topics;
  for (int row = 0; row < result.rows; ++row) {
    const Placed& item = items[row];
    terms.assign(index.items(), 0);
    index.terms.addProducts(largestEntries(item.terms, kFeedTerms), 1, terms);
    lowerHubs(index, item.hubness, terms);
    narrow(terms, among);
    topics.resize(index.items());
    index.topics.cosines(item.topics, topics);
    narrow(topics, among);
    const auto scores = result.row(row);
    for (int at = 0; at < sizeOf(scores); ++at) {
      const float t = larger(topics[at], 0);
      const float l = larger(scores[at], 0);
      scores[at] = 1.5F * terms[at] + topicWeight * t * t + latentWeight * l * l;
    }
    if (item.vector.empty()) continue;
    for (float& v : vectors.row(row)) v = 2 * larger(v, 0) * v;
    joinVectors(index, !item.terms.indices.empty(), vectors.row(row), among, scores);
  }
  return result;
}

}  // namespace

Floats similarities(const ContentIndex& index, const Placed& item, const Ints& among) {
  if (!needsAll(index, among)) return similaritiesAmong(index, item, among);
  Floats all = similaritiesAmong(index, item, sequence(index.items()));
  narrow(all, among);
  return all;
}

Matrix affinities(const ContentIndex& index, const std::vector<Placed>& items, const Ints& among) {
  if (!needsAll(index, among)) return affinitiesAmong(index, items, among);
  const Matrix all = affinitiesAmong(index, items, sequence(index.items()));
  return transposed(selectRows(transposed(all), among));
}

void meanCosines(const IndexedItems& items, SparseRow history, CosineWeights weights,
                 std::span<float> result) {
  const ContentIndex& index = items.index();
  const Content& content = *index.content;
  const Floats shares = sharesOf(history);
  Floats terms(content.counts.columns);
  Floats roots(content.mixtures.prior.size());
  Placed mean;
  mean.latent.resize(index.latent.points().columns);
  for (int at = 0; at < history.size(); ++at) {
    const Placed item = items.place(history.indices[at]);
    addScaled(terms, shares[at], item.terms);
    addScaled(roots, shares[at], item.topics.roots);
    mean.topics.common += shares[at] * item.topics.common;
    addScaled(mean.latent, shares[at], item.latent);
    if (item.vector.empty()) continue;
    mean.vector.resize(item.vector.size());
    addScaled(mean.vector, shares[at], item.vector);
  }

  std::ranges::fill(result, 0.0F);
  result = result.first(index.items());
  const Ints all = sequence(index.items());
  if (weights.topics > 0) {
    mean.topics.roots = withoutZeros(roots);
    index.topics.cosines(mean.topics, result);
    scale(result, weights.topics);
  }
  if (weights.latent > 0) {
    addScaled(result, weights.latent, latentCosines(index, {&mean, 1}, all).values);
  }
  mean.terms = largestEntries(withoutZeros(terms), weights.mostTerms);
  index.terms.addProducts(mean.terms, 1, result);
  if (!mean.vector.empty()) {
    const Floats vectors = vectorCosines(index, {&mean, 1}, all).values;
    joinVectors(index, !mean.terms.indices.empty(), vectors, all, result);
  }
}

Floats sharesOf(SparseRow history) {
  Floats shares(history.values.begin(), history.values.end());
  scale(shares, 1 / sum(shares));
  return shares;
}

}  // namespace shelfwise
