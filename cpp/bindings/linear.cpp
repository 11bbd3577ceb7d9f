#include "bindings/bind.h"
#include "recommenders/blend.h"
#include "recommenders/linear/ease.h"
#include "recommenders/linear/factor_model.h"
#include "recommenders/linear/item_weights.h"
#include "recommenders/linear/slim.h"

namespace shelfwise::bindings {

EMSCRIPTEN_BINDINGS(linear) {
  bindTask("trainEase", trainEase);
  bindTask("trainSlim", trainSlim);
  bindFunction("loadItemWeights", loadItemWeights);
  bindTask("trainWmf", trainWmf);
  bindTask("loadFactors", FactorModel::load);
  bindTask("importSparkFactors", [](Context& context, Matrix items, float alpha, float regParam) {
    return FactorModel::make(context, std::move(items), {1, alpha, 0, regParam}, {});
  });
  bindFunction("makeBlend", makeBlend);
}

}  // namespace shelfwise::bindings
