#include "recommenders/linear/factor_model.h"

#include <cmath>
#include <utility>

#include "core/error.h"
#include "kernels/cholesky.h"
#include "kernels/vector.h"

namespace shelfwise {

FactorModel::FactorModel(Matrix items, FoldIn foldIn, Confidence confidence)
    : items_(std::move(items)), foldIn_(std::move(foldIn)), confidence_(confidence) {}

Task<RecommenderPtr> FactorModel::make(Context& context, Matrix items, RowObjective objective,
                                       Confidence confidence) {
  Matrix gram = co_await gramOfColumns(context, items);
  co_return std::make_shared<FactorModel>(std::move(items), FoldIn(std::move(gram), objective),
                                          confidence);
}

Task<RecommenderPtr> FactorModel::load(Context& context, const Tensors& tensors) {
  Matrix items = tensors.matrix("items");
  requireIntact(items.columns >= 1 && items.columns <= kMostFactors, "a usual number of factors");
  return make(context, std::move(items), readObjective(tensors, "objective"),
              Confidence::read(tensors));
}

Tensors FactorModel::tensors() const {
  Tensors tensors;
  tensors.put("items", items_);
  putObjective(tensors, "objective", foldIn_.objective());
  confidence_.put(tensors);
  return tensors;
}

Floats FactorModel::userOf(SparseRow history) const {
  return foldIn_.solve(items_, {history.indices, confidence_(history.values)});
}

void FactorModel::score(const History& history, std::span<float> scores) const {
  multiplyVector(scores, items_, userOf(history));
}

void FactorModel::scoreAmong(const History& history, std::span<const int> candidates,
                             std::span<float> scores) const {
  const Floats user = userOf(history);
  for (const int item : candidates) scores[item] = dot(items_.row(item), user);
}

double FactorModel::scoringWork(double historyLength) const {
  return foldIn_.work(historyLength) + 2.0 * sizeOf(items_.values);
}

Floats FactorModel::contributions(const History& history, int item) const {
  return foldIn_.contributions(items_, {history.indices, confidence_(history.values)},
                               items_.row(item));
}

Task<RecommenderPtr> trainWmf(Context& context, const Log& log, WmfOptions options) {
  constexpr std::uint64_t kStream = 0x1A15;
  // A third step of conjugate gradients changes no ranking metric.
  constexpr int kSteps = 2;
  const SparseMatrix x = Confidence()(log.sets);
  Factors start{{}, Matrix(x.columns, options.factors)};
  Random random = context.random(kStream);
  const float spread = 0.35F / std::sqrt(static_cast<float>(options.factors));
  for (float& value : start.items.values) value = spread * (random.uniform() - 0.5F);

  const auto objective = [&](int others) {
    if (options.ridge == Ridge::kPlain)
      return RowObjective{options.unobservedWeight, 1, options.regularization, 0};
    const float ridge =
        options.regularization * options.unobservedWeight * static_cast<float>(others);
    return RowObjective{options.unobservedWeight, 1, ridge, options.regularization};
  };
  const Alternation settings{
      objective(x.columns), objective(x.rows), options.epochs, nullptr, "training", kSteps};
  Factors factors = co_await alternate(context, x, std::move(start), settings);
  co_return co_await FactorModel::make(context, std::move(factors.items), settings.users, {});
}

}  // namespace shelfwise
