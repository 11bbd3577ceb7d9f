#include "text/copies.h"

#include <doctest/doctest.h>

#include "tests/text/documents.h"
#include "text/counts.h"

namespace shelfwise {
namespace {

constexpr int kTerms = 20'000;
constexpr int kOriginals = 400;

/// Originals of 100 terms, then a copy of each with `changed` terms replaced, together or
/// scattered.
Sequences withCopies(int changed, bool scattered) {
  Random random(changed);
  std::vector<Ints> documents(kOriginals);
  for (Ints& document : documents) document = randomTerms(random, 100, kTerms);
  for (int original = 0; original < kOriginals; ++original) {
    Ints copy = documents[original];
    for (int i = 0; i < changed; ++i)
      copy[scattered ? i * 100 / changed : i] = random.below(kTerms);
    documents.push_back(copy);
  }
  return sequencesOf(documents, kTerms);
}

/// The share of the copies that were found. No original may be taken for a copy.
double foundShare(const Sequences& documents, const CopyRule& rule) {
  Context context;
  const Ints firsts = findCopies(context, documents, rule).finish();
  CHECK(Ints(firsts.begin(), firsts.begin() + kOriginals) == sequence(kOriginals));
  int found = 0;
  for (int i = 0; i < kOriginals; ++i) found += static_cast<int>(firsts[kOriginals + i] == i);
  return static_cast<double>(found) / kOriginals;
}

TEST_CASE("the threshold is the least share of text in common") {
  for (const bool scattered : {false, true}) {
    CHECK(foundShare(withCopies(0, scattered), {1, 3, 0, {}}) == 1);
    CHECK(foundShare(withCopies(1, scattered), {1, 3, 0, {}}) == 0);
    CHECK(foundShare(withCopies(10, scattered), {}) == 1);
    CHECK(foundShare(withCopies(20, scattered), {}) > 0.6);
    CHECK(foundShare(withCopies(22, scattered), {}) == 0);
  }
  CHECK(foundShare(withCopies(45, false), {0.5F, 3, 0, {}}) == 1);
  CHECK(foundShare(withCopies(55, false), {0.5F, 3, 0, {}}) == 0);
}

TEST_CASE("bags are compared whatever their order") {
  Context context;
  const auto bagsOf = [&](int changed) {
    return spelledOut(countTerms(context, {withCopies(changed, true)}).finish());
  };
  CHECK(foundShare(bagsOf(15), {0.8F, 1, 0, {}}) > 0.98);
  CHECK(foundShare(bagsOf(25), {0.8F, 1, 0, {}}) == 0);
}

TEST_CASE("empty documents, other kinds and short near copies stay apart") {
  Context context;
  const Sequences documents =
      sequencesOf({{}, {}, {1}, {1}, {1}, {1, 2, 3, 4, 5}, {1, 2, 3, 4, 6}, {1, 2, 3, 4, 5}}, 7);
  const CopyRule rule = {0.8F, 3, 6, {0, 0, 0, 9, 0, 0, 0, 0}};
  CHECK(findCopies(context, documents, rule).finish() == Ints{0, 1, 2, 3, 2, 5, 6, 5});
}

TEST_CASE("thousands of copies make one group, on any number of threads") {
  ThreadPool::shared().grow(3);
  Random random(2);
  std::vector<Ints> documents(5000, randomTerms(random, 40, kTerms));
  for (Ints& document : documents) document[random.below(40)] = random.below(kTerms);
  for (const int threads : {1, 3}) {
    Context context(1, threads);
    CHECK(findCopies(context, sequencesOf(documents, kTerms), {}).finish() == Ints(5000));
  }
}

}  // namespace
}  // namespace shelfwise
