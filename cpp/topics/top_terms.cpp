#include "topics/top_terms.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

int sharedCount(std::span<const int> a, std::span<const int> b) {
  int shared = 0;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const int difference = a[i] - b[j];
    shared += int{difference == 0};
    i += std::size_t{difference <= 0};
    j += std::size_t{difference >= 0};
  }
  return shared;
}

double npmi(std::span<const int> a, std::span<const int> b, double documents) {
  // Most pairs of words never meet in short texts, related or not. So that this counts as no
  // evidence, a part of a document is added both to the meetings and to those that chance gives.
  constexpr double kAdded = 0.5;
  const double both = sharedCount(a, b);
  if (both == documents) return 1;
  const double expected = sizeOf(a) / documents * sizeOf(b);
  const double ratio = std::log((both + kAdded) / (expected + kAdded));
  return std::clamp(ratio / -std::log((both + kAdded) / (documents + kAdded)), -1.0, 1.0);
}

}  // namespace

std::vector<Ranked> topTerms(const SparseMatrix& topicTerms, int begin, int end, int count,
                             float relevance) {
  Floats overall(topicTerms.columns);
  for (int topic = 0; topic < topicTerms.rows; ++topic)
    addScaled(overall, 1, topicTerms.row(topic));

  std::vector<Ranked> lists(topicTerms.rows);
  for (int topic = 0; topic < topicTerms.rows; ++topic) {
    const SparseRow row = topicTerms.row(topic);
    Floats scores(row.size(), kNoScore);
    double total = 0;
    for (int at = 0; at < row.size(); ++at) {
      const int term = row.indices[at];
      if (term < begin || term >= end || row.values[at] <= 0) continue;
      total += row.values[at];
      scores[at] = row.values[at];
      if (relevance < 1) scores[at] /= std::pow(overall[term], 1 - relevance);
    }
    for (const int at : topK(scores, count)) {
      lists[topic].indices.push_back(row.indices[at]);
      lists[topic].weights.push_back(static_cast<float>(row.values[at] / total));
    }
  }
  return lists;
}

Task<Floats> coherence(Context& context, const SparseMatrix& counts,
                       const std::vector<Ranked>& lists) {
  const SparseMatrix byTerm = transposed(counts);
  int documents = 0;
  for (int row = 0; row < counts.rows; ++row) documents += int{!counts.row(row).empty()};
  Floats result(lists.size());
  const auto measure = [&](int begin, int end, int /*thread*/) {
    for (int list = begin; list < end; ++list) {
      const Ints& terms = lists[list].indices;
      double total = 0;
      int pairs = 0;
      for (int i = 0; i < sizeOf(terms); ++i) {
        for (int j = 0; j < i; ++j, ++pairs) {
          total += npmi(byTerm.row(terms[i]).indices, byTerm.row(terms[j]).indices, documents);
        }
      }
      result[list] = static_cast<float>(total / std::max(pairs, 1));
    }
  };
  co_await context.forRanges(sizeOf(lists), 10 * kScalarWork * documents, measure);
  co_return result;
}

Ints topicsOfTerms(const SparseMatrix& topicTerms, const Floats& mixture, const Ints& terms) {
  require(sizeOf(mixture) == topicTerms.rows, "a mixture has every topic");
  Floats largest(topicTerms.columns);
  Ints topicOfTerm(topicTerms.columns, -1);
  for (int topic = 0; topic < topicTerms.rows; ++topic) {
    const SparseRow row = topicTerms.row(topic);
    const float factor = mixture[topic] / sum(row.values);
    for (int at = 0; at < row.size(); ++at) {
      if (!(factor * row.values[at] > largest[row.indices[at]])) continue;
      largest[row.indices[at]] = factor * row.values[at];
      topicOfTerm[row.indices[at]] = topic;
    }
  }
  Ints topics;
  for (const int term : terms) topics.push_back(topicOfTerm.at(term));
  return topics;
}

}  // namespace shelfwise
