#include "text/passages.h"

#include <doctest/doctest.h>

#include "tests/text/documents.h"
#include "text/hash_table.h"

namespace shelfwise {
namespace {

constexpr int kForms = 5000;

ReadTerms withoutPassages(const std::vector<Ints>& documents, int threads = 1) {
  Context context(1, threads);
  Shingling shingling;
  for (int form = 0; form < kForms; ++form) {
    shingling.hashOfForm.push_back(static_cast<int>(scramble(form + 1)));
  }
  const Sequences scan = scanOf(documents, kForms);
  const Ints passages = findPassages(context, scan, shingling).finish();
  return readTerms(context, scan, sequence(kForms), kForms, shingling, passages).finish();
}

TEST_CASE("a shared passage goes wherever it stands, and nothing beside it does") {
  ThreadPool::shared().grow(3);
  Random random(1);
  const std::vector<Ints> footers = {randomTerms(random, 12, kForms),
                                     randomTerms(random, 60, kForms)};
  std::vector<Ints> own;
  std::vector<Ints> documents;
  for (int i = 0; i < 3000; ++i) {
    // The word next to the passage is one of a few, so that it is shared too.
    own.push_back(randomTerms(random, 10 + random.below(30), kForms));
    own.back().back() = random.below(12);
    documents.push_back(own.back());
    const auto at = i % 3 == 0 ? documents[i].begin() + 5 : documents[i].end();
    documents[i].insert(at, footers[i % 2].begin(), footers[i % 2].end());
  }
  own.push_back(footers[1]);
  documents.push_back(footers[1]);
  for (const int threads : {1, 3}) {
    const ReadTerms read = withoutPassages(documents, threads);
    CHECK(read.trimmed == 3000);
    CHECK(read.terms.terms == sequencesOf(own, kForms).terms);
    CHECK(read.terms.offsets == sequencesOf(own, kForms).offsets);
  }
}

TEST_CASE("the text of near copies is no passage") {
  Random random(2);
  std::vector<Ints> documents(50, randomTerms(random, 200, kForms));
  for (Ints& document : documents) {
    for (int i = 0; i < 4; ++i) document[random.below(200)] = random.below(kForms);
  }
  CHECK(withoutPassages(documents).trimmed == 0);
}

}  // namespace
}  // namespace shelfwise
