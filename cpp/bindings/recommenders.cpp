#include "bindings/bind.h"
#include "recommenders/blend.h"
#include "recommenders/linear/ease.h"
#include "recommenders/linear/factor_model.h"
#include "recommenders/linear/item_weights.h"
#include "recommenders/linear/slim.h"
#include "recommenders/popularity.h"
#include "recommenders/private/private_model.h"
#include "recommenders/sequence/next_item.h"
#include "recommenders/sequence/ordered.h"
#include "recommenders/subset.h"

namespace shelfwise::bindings {

namespace {

/// Binds a trainer of a log and its loader, as the tasks "train NAME" and "load NAME".
template <auto kTrain, auto kLoad>
void bindMethod(const std::string& name) {
  bindTask(("train " + name).c_str(), kTrain);
  bindTask(("load " + name).c_str(),
           [](Context& context, const Tensors& tensors) -> Task<RecommenderPtr> {
             if constexpr (std::is_invocable_v<decltype(kLoad), const Tensors&>) {
               co_return kLoad(tensors);
             } else {
               co_return co_await kLoad(context, tensors);
             }
           });
}

}  // namespace

EMSCRIPTEN_BINDINGS(recommenders) {
  bindMethod<trainEase, loadItemWeights>("ease");
  bindMethod<trainSlim, loadItemWeights>("slim");
  bindMethod<trainWmf, FactorModel::load>("wmf");
  bindMethod<trainNextItem, loadNextItem>("next-item");
  bindFunction("reweighNextItem", reweighNextItem);
  bindFunction("makeOrdered", makeOrdered);
  bindTask("importSparkFactors", [](Context& context, Matrix items, float alpha, float regParam) {
    return FactorModel::make(context, std::move(items), {1, alpha, 0, regParam}, {true});
  });
  bindTask("trainPrivate",
           [](Context& context, const SparseMatrix& log, double epsilon,
              double delta) -> Task<PrivateModel> {
             const auto source = [](std::span<std::uint64_t> words) { fillSecurely(words); };
             co_return co_await trainPrivate(context, log, epsilon, delta, source);
           });
  bindFunction("makePopularity", makePopularity);
  bindFunction("loadPopularity", loadPopularity);
  bindFunction("makeBlend", makeBlend);
  bindFunction("makeSubset", makeSubset);
  bindFunction("loadSubset", loadSubset);
  bindFunction("itemsOf", [](const Recommender& model) { return model.items(); });
}

}  // namespace shelfwise::bindings
