#include "topics/top_terms.h"

#include <doctest/doctest.h>

#include <cmath>

namespace shelfwise {
namespace {

TEST_CASE("relevance trades a term's probability against its lift") {
  const SparseMatrix topicTerms = fromEntries(2, 3, {0, 0, 1, 1}, {0, 1, 0, 2}, {6, 2, 30, 1});
  const Ranked probable = topTerms(topicTerms, 0, 3, 5)[0];
  CHECK(probable.indices == Ints{0, 1});
  CHECK(probable.weights == Floats{0.75F, 0.25F});
  CHECK(topTerms(topicTerms, 0, 3, 5, 0.2F)[0].indices == Ints{1, 0});
  CHECK(topTerms(topicTerms, 1, 3, 5)[1].weights == Floats{1});
}

TEST_CASE("NPMI matches worked cases") {
  // Terms 0 and 1 are never apart, 0 and 2 never meet, and 3 meets 0 in one of four documents.
  const SparseMatrix counts =
      fromEntries(4, 4, {0, 0, 0, 1, 1, 2, 3}, {0, 1, 3, 0, 1, 2, 2}, Floats(7, 1));
  Context context;
  const std::vector<Ranked> lists = {{{0, 1}, {}}, {{0, 2}, {}}, {{0, 3}, {}}, {{0}, {}}};
  const Floats found = coherence(context, counts, lists).finish();
  CHECK(found[0] == doctest::Approx(std::log(2.5 / 1.5) / -std::log(2.5 / 4.5)));
  CHECK(found[1] == doctest::Approx(std::log(0.5 / 1.5) / -std::log(0.5 / 4.5)));
  CHECK(found[2] == doctest::Approx(std::log(1.5 / 1.0) / -std::log(1.5 / 4.5)));
  CHECK(found[3] == 0);
}

}  // namespace
}  // namespace shelfwise
