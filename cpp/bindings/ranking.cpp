#include "recommenders/ranking.h"

#include "bindings/bind.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(ranking) {
  bindFunction("makeHistories", [](const Events& events) { return std::make_shared<Log>(events); });
  bindFunction("setsOf", [](const Log& histories) { return histories.sets; });
  bindTask("rank", rank);
  bindFunction("rankPopular", rankPopular);
  bindFunction("rankMatches", rankMatches);
  bindTask("rankSimilar", rankSimilar);
  bindTask("explainScore", explainScore);
}

}  // namespace shelfwise::bindings
