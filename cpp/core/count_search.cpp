#include "core/count_search.h"

#include <algorithm>

namespace shelfwise {
namespace {

/// The search ends after this many numbers that do not beat the best.
constexpr int kPatience = 4;

}  // namespace

bool CountSearch::add(int count, double score) {
  counts.push_back(count);
  scores.push_back(static_cast<float>(score));
  return scores.end() - std::ranges::max_element(scores) <= kPatience;
}

int CountSearch::best() const { return counts[std::ranges::max_element(scores) - scores.begin()]; }

Ints countsToTry(int least, int most) {
  Ints counts;
  for (int count = least; count < most; count += std::max(count / 6, 1)) counts.push_back(count);
  counts.push_back(most);
  return counts;
}

}  // namespace shelfwise
