#include "recommenders/content/tags.h"

#include <algorithm>

#include "kernels/top_k.h"
#include "kernels/vector.h"
#include "recommenders/content/similarity.h"

namespace shelfwise {
namespace {

constexpr int kVoters = 30;
/// As if one more voter this near had no tags, so that far neighbours count for little.
constexpr float kAbstention = 0.1F;
constexpr int kTermsAsked = 32;
constexpr float kNameWeight = 0.6F;

std::span<const int> tagsOf(const Content& content, int item) {
  const auto terms = content.counts.row(item).indices;
  return {std::ranges::lower_bound(terms, content.firstTag), terms.end()};
}

/// The items that have a term and some tag. One that nobody has tagged says nothing against any.
Ints taggedWith(const ContentIndex& index, int term, int ignored) {
  Ints items;
  for (const int item : index.terms.postings(term).indices) {
    const int last = index.content->counts.row(item).indices.back();
    if (item != ignored && last >= index.content->firstTag) items.push_back(item);
  }
  return items;
}

void addVotes(const ContentIndex& index, const Placed& item, int ignored, Floats& scores) {
  const Content& content = *index.content;
  Floats near = similarities(index, item, sequence(index.items()));
  for (int other = 0; other < index.items(); ++other) {
    const bool votes = other != ignored && near[other] > 0 && !tagsOf(content, other).empty();
    near[other] = votes ? near[other] * near[other] : kNoScore;
  }
  const Ints voters = topK(near, kVoters);
  float total = kAbstention;
  for (const int voter : voters) total += near[voter];
  for (const int voter : voters) {
    for (const int tag : tagsOf(content, voter))
      scores[tag - content.firstTag] += near[voter] / total;
  }
}

void addAssociations(const ContentIndex& index, const Placed& item, int ignored, Floats& scores) {
  const Content& content = *index.content;
  const SparseVector terms = largestEntries(item.terms, kTermsAsked);
  Floats shares(scores.size());
  for (int at = 0; at < sizeOf(terms.indices); ++at) {
    const Ints others = taggedWith(index, terms.indices[at], ignored);
    std::ranges::fill(shares, 0.0F);
    for (const int other : others) {
      for (const int tag : tagsOf(content, other)) ++shares[tag - content.firstTag];
    }
    for (float& share : shares) share *= share;
    const auto total = static_cast<float>(others.size() + 1);
    addScaled(scores, terms.values[at] / (total * total), shares);
  }
}

/// P(tag | its words), with a prior of a third.
float reliability(const ContentIndex& index, const NamedTag& named, int ignored) {
  Ints others = named.words.empty() ? Ints() : taggedWith(index, named.words.front(), ignored);
  const auto keep = [&](int term) {
    std::erase_if(others, [&](int other) {
      return !std::ranges::binary_search(index.content->counts.row(other).indices, term);
    });
    return static_cast<float>(others.size());
  };
  float withWords = 0;
  for (const int word : named.words) withWords = keep(word);
  return (keep(named.tag) + 0.5F) / (withWords + 1.5F);
}

}  // namespace

Ranked suggestTags(const IndexedItems& items, int item, int ignored,
                   const std::vector<NamedTag>& named, int count) {
  const ContentIndex& index = items.index();
  const int firstTag = index.content->firstTag;
  const Placed placed = items.place(item);
  Floats scores(index.content->counts.columns - firstTag);
  addVotes(index, placed, ignored, scores);
  addAssociations(index, placed, ignored, scores);
  for (const NamedTag& each : named) {
    scores.at(each.tag - firstTag) += kNameWeight * reliability(index, each, ignored);
  }
  for (float& score : scores) score = score > 0 ? score / (1 + score) : kNoScore;
  for (const int tag : tagsOf(items.sourceOf(item), items.rowOf(item))) {
    scores[tag - firstTag] = kNoScore;
  }
  return rankScores(scores, count);
}

}  // namespace shelfwise
