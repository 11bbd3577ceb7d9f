#include "recommenders/content/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr float kSaturation = 1.2F;
constexpr float kLengthWeight = 0.6F;
constexpr float kMatch = 0.5F;
constexpr float kTitleMatch = 2.5F;
constexpr float kNearWeight = 0.4F;
constexpr float kLongerTitleWeight = 0.8F;
constexpr float kOptionalWeight = 0.3F;
/// So many of the best matches say what the subject is.
constexpr int kLeaders = 20;
constexpr int kSubjectTerms = 40;
constexpr float kLift = 2;
/// So that no match in a text passes one in a title.
constexpr float kMostLift = 1.4F;

struct Match {
  float count = 0;
  float title = 0;
};

/// Sums over the words.
struct Totals {
  float fixed = 0;
  float counts = 0;
  int required = 0;
  int inTitle = 0;
};

/// Fills `matches` for one word, and returns the items that it touched.
Ints findMatches(const ContentIndex& index, const SearchWord& word, std::vector<Match>& matches) {
  Ints found;
  const auto at = [&](int item) -> Match& {
    if (matches[item].count == 0 && matches[item].title == 0) found.push_back(item);
    return matches[item];
  };
  const auto match = [&](const Ints& terms, const Ints& titleWords, float weight, float inTitle) {
    for (const int term : terms) {
      const SparseRow postings = index.terms.postings(term);
      for (int i = 0; i < postings.size(); ++i) {
        const int item = postings.indices[i];
        // (1 + log n)² is close to n for the small counts at which saturation matters.
        const float damped = index.terms.dampedCount(term, item, postings.values[i]);
        at(item).count += weight * damped * damped;
      }
    }
    for (const int titleWord : titleWords) {
      for (const int item : index.byTitleWord.row(titleWord).indices) {
        float& title = at(item).title;
        title = std::max(title, inTitle);
      }
    }
  };
  match(word.terms, word.titleWords, 1, 1);
  match(word.nearTerms, word.longerTitleWords, kNearWeight, kLongerTitleWeight);
  return found;
}

/// A text that stands in for a title counts as one only as far as the search fills it, unless the
/// catalogue is all titles.
float standing(const ContentIndex& index, int item, const std::vector<SearchWord>& words) {
  if (index.content->untitled[item] == 0) return 1;
  const auto length = static_cast<float>(index.content->titles.length(item));
  const float share = std::min(static_cast<float>(words.size()) / length, 1.0F);
  const float titled =
      static_cast<float>(index.titled) / static_cast<float>(index.terms.documents() + 1);
  return std::max(share * share, std::min(titled * titled * titled, 1.0F));
}

/// For a title that has every word: from 0 up to 5, for one that is just what was typed.
float exactness(std::span<const int> title, const std::vector<SearchWord>& words) {
  const auto holds = [&](auto isWord) {
    return !std::ranges::search(title, words, isWord).empty();
  };
  const auto isForm = [](int term, const SearchWord& word) {
    return std::ranges::count(word.titleWords, term) > 0 ||
           std::ranges::binary_search(word.longerTitleWords, term);
  };
  const bool isAsTyped =
      holds([](int term, const SearchWord& word) { return term == word.spelling; });
  const float share =
      std::min(static_cast<float>(words.size()) / static_cast<float>(title.size()), 1.0F);
  // Some titles go on with a year or a subtitle, so one that starts with the words comes first.
  const float start = isForm(title.front(), words.front()) ? 1.5F : 1;
  const float phrase = holds(isForm) ? 1.2F : 0.8F;
  return share * start * (isAsTyped ? 10.0F / 3 : phrase);
}

/// Each item's cosine to the terms that the best matches have in common (Rocchio, 1971).
Floats nearness(const ContentIndex& index, const Floats& scores) {
  std::vector<std::pair<int, float>> entries;
  for (const int item : topK(scores, kLeaders)) {
    const SparseVector terms = index.terms.place(index.content->counts.row(item));
    for (int at = 0; at < sizeOf(terms.indices); ++at) {
      entries.emplace_back(terms.indices[at], scores[item] * terms.values[at]);
    }
  }
  std::ranges::sort(entries);
  // Less each term's largest part, so that no leader lifts itself.
  SparseVector common;
  for (int at = 0; at + 1 < sizeOf(entries); ++at) {
    const auto [term, weight] = entries[at];
    if (entries[at + 1].first != term) continue;
    if (common.indices.empty() || common.indices.back() != term) {
      common.indices.push_back(term);
      common.values.push_back(0);
    }
    common.values.back() += weight;
  }
  SparseVector subject = largestEntries(common, kSubjectTerms);
  normalize(subject.values);
  Floats result(index.items());
  index.terms.addProducts(subject, 1, result);
  return result;
}

}  // namespace

Floats searchScores(const ContentIndex& index, const std::vector<SearchWord>& words) {
  const int items = index.items();
  const auto documents = static_cast<float>(index.terms.documents());
  std::vector<Match> matches(items);
  std::vector<Totals> totals(items);
  Ints found;
  float required = 0;
  for (const SearchWord& word : words) {
    const Ints touched = findMatches(index, word, matches);
    const auto uses = static_cast<float>(touched.size());
    const float idf = std::log(1 + (std::max(documents - uses, 0.0F) + 0.5F) / (uses + 0.5F)) *
                      (word.isOptional ? kOptionalWeight : 1);
    required += word.isOptional ? 0 : 1;
    for (const int item : touched) {
      const auto [count, title] = std::exchange(matches[item], {});
      const float length = 1 - kLengthWeight + kLengthWeight * index.relativeLengths[item];
      Totals& total = totals[item];
      total.fixed +=
          idf * (kMatch + (title > 0 ? kTitleMatch * title * standing(index, item, words) : 0));
      total.counts += idf * count / (count + kSaturation * length);
      total.inTitle += title > 0 ? 1 : 0;
      if (!word.isOptional && ++total.required == 1) found.push_back(item);
    }
  }

  Floats scores(items, kNoScore);
  Floats factors;
  for (const int item : found) {
    const Totals& total = totals[item];
    float factor = static_cast<float>(total.required) / required;
    if (total.inTitle == sizeOf(words)) {
      factor *=
          1 + standing(index, item, words) * exactness(index.content->titles.document(item), words);
    }
    factors.push_back(factor);
    scores[item] = factors.back() * (total.fixed + total.counts);
  }
  const Floats lifts = nearness(index, scores);
  for (int at = 0; at < sizeOf(found); ++at) {
    scores[found[at]] +=
        factors[at] * totals[found[at]].counts * std::min(kLift * lifts[found[at]], kMostLift);
  }
  return scores;
}

}  // namespace shelfwise
