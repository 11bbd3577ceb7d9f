#include "text/counts.h"

#include <doctest/doctest.h>

#include <map>
#include <set>

#include "tests/text/documents.h"

namespace shelfwise {
namespace {

TEST_CASE("counts agree with a plain map, on any number of threads") {
  ThreadPool::shared().grow(3);
  Random random(1);
  std::vector<Ints> words(3000);
  std::vector<Ints> tags(3000);
  for (Ints& document : words) document = randomTerms(random, random.below(40), 9000);
  for (Ints& document : tags) document = randomTerms(random, random.below(3), 5);

  SparseMatrix expected(9005);
  Ints keyOfForm(9000);
  for (int form = 0; form < 9000; ++form) keyOfForm[form] = form % 101 - 1;
  Ints documents(100);
  for (int row = 0; row < sizeOf(words); ++row) {
    std::map<int, float> counts;
    std::set<int> keys;
    for (const int term : words[row]) ++counts[term];
    for (const int term : words[row]) keys.insert(keyOfForm[term]);
    for (const int term : tags[row]) ++counts[9000 + term];
    for (const auto& [column, count] : counts) expected.append(column, count);
    expected.endRow();
    keys.erase(-1);
    for (const int key : keys) ++documents[key];
  }
  for (const int threads : {1, 3}) {
    Context context(1, threads);
    const std::vector<Sequences> channels = {sequencesOf(words, 9000), sequencesOf(tags, 5)};
    CHECK(countTerms(context, channels).finish() == expected);
    CHECK(countDocuments(context, scanOf(words, 9000), keyOfForm, 100).finish() == documents);
  }
}

TEST_CASE("thinning keeps a long row's proportions, and leaves tags and short rows alone") {
  const SparseMatrix counts =
      fromEntries(2, 5, {0, 0, 0, 0, 0, 1, 1}, {0, 1, 2, 3, 4, 0, 2}, {600, 299, 1, 100, 7, 4, 6});
  CHECK(thinRows(counts, 4, 10) ==
        fromEntries(2, 5, {0, 0, 0, 0, 1, 1}, {0, 1, 3, 4, 0, 2}, {6, 3, 1, 7, 4, 6}));
}

}  // namespace
}  // namespace shelfwise
