#include "topics/mixtures.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {

Ranked rankScores(std::span<const float> scores, int count) {
  Ranked ranked{topK(scores, count), {}};
  for (const int index : ranked.indices) ranked.weights.push_back(scores[index]);
  return ranked;
}

Mixtures::Mixtures(SparseMatrix documentLoads, Floats topicPrior)
    : loads(std::move(documentLoads)), prior(std::move(topicPrior)) {
  require(loads.columns == sizeOf(prior), "each topic has a prior");
}

Mixtures Mixtures::load(const Tensors& tensors, int documents, int topics) {
  Mixtures mixtures(tensors.sparse("loads", documents, topics), tensors.floats("prior", topics));
  requireIntact(std::ranges::all_of(mixtures.loads.values, [](float x) { return x >= 0; }) &&
                    std::ranges::all_of(mixtures.prior, [](float x) { return x >= 1e-12F; }),
                "positive mixtures");
  return mixtures;
}

Tensors Mixtures::tensors() const {
  Tensors tensors;
  tensors.put("loads", loads);
  tensors.put("prior", prior);
  return tensors;
}

void Mixtures::write(int document, std::span<float> mixture) const {
  std::ranges::copy(prior, mixture.begin());
  addScaled(mixture, 1, loads.row(document));
  scale(mixture, 1 / sum(mixture));
}

Matrix Mixtures::dense() const {
  Matrix result(loads.rows, loads.columns);
  for (int document = 0; document < loads.rows; ++document) write(document, result.row(document));
  return result;
}

Ints Mixtures::strongest() const {
  Ints topics(loads.rows, -1);
  Floats mixture(prior.size());
  for (int document = 0; document < loads.rows; ++document) {
    if (loads.row(document).empty()) continue;
    write(document, mixture);
    topics[document] = static_cast<int>(std::ranges::max_element(mixture) - mixture.begin());
  }
  return topics;
}

Floats Mixtures::shares() const {
  if (loads.entries() > 0) return sharesByBin(Ints(loads.rows), 1).values;
  Floats even = prior;
  scale(even, 1 / sum(even));
  return even;
}

Matrix Mixtures::sharesByBin(const Ints& binOfDocument, int bins) const {
  require(sizeOf(binOfDocument) == loads.rows, "each document has a bin");
  Matrix totals(bins, sizeOf(prior));
  Floats mixture(prior.size());
  for (int document = 0; document < loads.rows; ++document) {
    if (loads.row(document).empty() || binOfDocument[document] < 0) continue;
    write(document, mixture);
    addScaled(totals.row(binOfDocument[document]), 1, mixture);
  }
  for (int bin = 0; bin < bins; ++bin) {
    if (const float total = sum(totals.row(bin)); total > 0) scale(totals.row(bin), 1 / total);
  }
  return totals;
}

std::vector<Ranked> Mixtures::typical(int count) const {
  const float priorTotal = sum(prior);
  SparseMatrix shares = loads;
  for (int document = 0; document < loads.rows; ++document) {
    scale(shares.rowValues(document), 1 / (sum(loads.row(document).values) + priorTotal));
  }
  const SparseMatrix byTopic = transposed(shares);
  std::vector<Ranked> result;
  for (int topic = 0; topic < byTopic.rows; ++topic) {
    const SparseRow row = byTopic.row(topic);
    Ranked& ranked = result.emplace_back(rankScores(row.values, count));
    for (int& index : ranked.indices) index = row.indices[index];
  }
  return result;
}

Ranked Mixtures::nearest(const Floats& mixture, int count) const {
  require(mixture.size() == prior.size(), "a mixture has every topic");
  Floats scores(loads.rows, kNoScore);
  Floats other(prior.size());
  for (int document = 0; document < loads.rows; ++document) {
    if (loads.row(document).empty()) continue;
    write(document, other);
    for (int k = 0; k < sizeOf(other); ++k) other[k] = std::sqrt(other[k] * mixture[k]);
    scores[document] = std::min(sum(other), 1.0F);
  }
  return rankScores(scores, count);
}

}  // namespace shelfwise
