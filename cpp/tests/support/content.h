#pragma once

#include "recommenders/content/index.h"
#include "tests/support/matrices.h"

namespace shelfwise::testing {

/// Item i is of subject i % 3, in its terms, its mixture and the letters of its text.
inline ContentPtr plantedContent(int items, Random& random) {
  Content rows;
  rows.counts = plantedGroups(items, 30, 3, 0.7F, 0.05F, random);
  rows.firstTag = 24;
  rows.titles.size = 4;
  rows.mixtures = Mixtures(plantedGroups(items, 3, 3, 1, 0.1F, random), Floats(3, 0.1F));
  rows.vectors = randomMatrix(items, 5, random);
  for (int item = 0; item < items; ++item) {
    for (int at = 0; at < 60; ++at)
      rows.texts.terms.push_back('a' + 3 * random.below(4) + item % 3);
    rows.texts.offsets.push_back(sizeOf(rows.texts.terms));
    rows.titles.terms.insert(rows.titles.terms.end(), {item % 3, 3});
    rows.titles.offsets.push_back(sizeOf(rows.titles.terms));
  }
  return std::make_shared<Content>(Content::of(std::move(rows)));
}

inline IndexPtr indexOf(const ContentPtr& content, bool refined = false) {
  Context context;
  const IndexOptions options{refined, sequence(content->counts.columns), {}, content->items()};
  return ContentIndex::of(context, content, options).finish();
}

}  // namespace shelfwise::testing
