#include "clustering/distinctive_terms.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/top_k.h"

namespace shelfwise {

std::vector<Ranked> distinctiveTerms(const SparseMatrix& counts, const Ints& assignments,
                                     int clusters, int count, const Ints& excluded,
                                     const Background& background) {
  std::vector<Ints> members(clusters);
  for (int document = 0; document < counts.rows; ++document) {
    if (assignments[document] >= 0) members[assignments[document]].push_back(document);
  }
  Ints overall = columnCounts(counts);
  for (const int term : excluded) overall.at(term) = 0;

  std::vector<Ranked> lists;
  Ints inside(counts.columns);
  for (const Ints& documents : members) {
    Ints terms;
    for (const int document : documents) {
      for (const int term : counts.row(document).indices) {
        if (overall[term] > 0 && inside[term]++ == 0) terms.push_back(term);
      }
    }
    std::ranges::sort(terms);
    const auto size = static_cast<float>(documents.size());
    const float others = static_cast<float>(counts.rows) - size + background.documents;
    Floats shares;
    Floats weights;
    for (const int term : terms) {
      const auto held = static_cast<float>(std::exchange(inside[term], 0));
      const float further = background.uses.empty() ? 0 : background.uses.at(term);
      const float elsewhere =
          (static_cast<float>(overall[term]) - held + further + 0.5F) / (others + 0.5F);
      const float weight = held / size * std::log((held + 0.5F) / (size + 0.5F) / elsewhere);
      shares.push_back(held / size);
      weights.push_back(weight > 0 ? weight : kNoScore);
    }
    Ranked ranked = rankScores(weights, count);
    if (ranked.indices.empty()) ranked = rankScores(shares, count);
    for (int& index : ranked.indices) index = terms[index];
    lists.push_back(std::move(ranked));
  }
  return lists;
}

}  // namespace shelfwise
