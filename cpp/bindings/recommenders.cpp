#include "bindings/bind.h"
#include "recommenders/popularity.h"
#include "recommenders/ranking.h"
#include "recommenders/subset.h"
#include "recommenders/validation.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(recommenders) {
  bindTask("rank", rank);
  bindFunction("rankSimilar", rankSimilar);
  bindTask("explainScore", explainScore);
  bindFunction("itemsOf", [](const Recommender& model) { return model.items(); });

  bindFunction("makePopularity", makePopularity);
  bindFunction("loadPopularity", loadPopularity);
  bindFunction("makeSubset", makeSubset);
  bindFunction("loadSubset", loadSubset);

  bindTask("holdOutUsers",
           [](Context& context, const SparseMatrix& interactions, int count) -> Task<HeldOutUsers> {
             co_return holdOutUsers(context, interactions, count);
           });
  bindTask("meanNdcg", [](Context& context, const Recommender& model, const SparseMatrix& histories,
                          const SparseMatrix& targets, int cutoff) {
    return meanNdcg(context, model, histories, targets, cutoff);
  });
}

}  // namespace shelfwise::bindings
