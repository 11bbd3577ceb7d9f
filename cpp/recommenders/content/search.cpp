#include "recommenders/content/search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

constexpr float kSaturation = 1.2F;
constexpr float kLengthWeight = 0.5F;
constexpr float kMatch = 0.5F;
constexpr float kTitleMatch = 2.5F;
/// For a word that only begins with what was typed.
constexpr float kLongerWeight = 0.7F;
constexpr float kOptionalWeight = 0.3F;
/// So many of the best matches say what the subject is.
constexpr int kLeaders = 20;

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
  const auto match = [&](const Ints& terms, const Ints& titleWords, float weight) {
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
        title = std::max(title, weight);
      }
    }
  };
  match(word.terms, word.titleWords, 1);
  match(word.longerTerms, word.longerTitleWords, kLongerWeight);
  return found;
}

/// For a title that has every word: from 1 up to 6, for one that is just what was typed.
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
  const float phrase = holds(isForm) ? 1.5F : 1;
  return 1 + share * start * (isAsTyped ? 10.0F / 3 : phrase);
}

/// From 0 to 1 for each of `found`: how near it is to the leaders, in the latent space.
Floats nearness(const ContentIndex& index, const Ints& found, const Floats& scores) {
  const Matrix& points = index.latent.points();
  Floats subject(points.columns);
  Floats result(found.size());
  if (subject.empty()) return result;
  for (const int item : topK(scores, kLeaders)) addScaled(subject, scores[item], points.row(item));
  normalize(subject);
  for (int at = 0; at < sizeOf(found); ++at) {
    result[at] = index.latentTrust * std::max(dot(subject, points.row(found[at])), 0.0F);
  }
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
      total.fixed += idf * (kMatch + kTitleMatch * title);
      total.counts += idf * count / (count + kSaturation * length);
      total.inTitle += title > 0 ? 1 : 0;
      if (!word.isOptional && ++total.required == 1) found.push_back(item);
    }
  }

  Floats scores(items, kNoScore);
  Floats factors;
  for (const int item : found) {
    const Totals& total = totals[item];
    const bool isInTitle = total.inTitle == sizeOf(words);
    factors.push_back(static_cast<float>(total.required) / required *
                      (isInTitle ? exactness(index.content->titles.document(item), words) : 1));
    scores[item] = factors.back() * (total.fixed + total.counts);
  }
  const Floats lifts = nearness(index, found, scores);
  for (int at = 0; at < sizeOf(found); ++at) {
    scores[found[at]] += factors[at] * totals[found[at]].counts * lifts[at];
  }
  return scores;
}

}  // namespace shelfwise
