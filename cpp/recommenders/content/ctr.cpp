#include "recommenders/content/ctr.h"

#include <utility>

#include "core/error.h"
#include "kernels/cholesky.h"
#include "kernels/vector.h"
#include "recommenders/validation.h"

namespace shelfwise {

CtrWeights CtrWeights::load(const Tensors& tensors, int items, int topics) {
  CtrWeights weights;
  weights.offsets = tensors.matrix("offsets", Tensors::kAnySize, topics);
  weights.gram = tensors.matrix("gram", topics, topics);
  weights.objective = readObjective(tensors, "objective");
  weights.confidence = Confidence::read(tensors);
  requireIntact(weights.offsets.rows <= items, "no more offsets than items");
  return weights;
}

Tensors CtrWeights::tensors() const {
  Tensors tensors;
  tensors.put("offsets", offsets);
  tensors.put("gram", gram, Rounding::kNever);
  putObjective(tensors, "objective", objective);
  confidence.put(tensors);
  return tensors;
}

Task<std::shared_ptr<CtrWeights>> trainCtr(Context& context, const Log& log, const Content& content,
                                           CtrOptions options) {
  auto weights = std::make_shared<CtrWeights>();
  const SparseMatrix x = weights->confidence(log.sets);
  const Matrix theta = content.mixtures.dense();
  const float b = options.unobservedWeight;
  weights->objective = {b, 1 - b, options.userRegularization, 0};
  const Alternation settings{weights->objective,
                             {b, 1 - b, options.itemRegularization, 0},
                             options.epochs,
                             &theta,
                             "training"};
  Factors start{{}, theta};
  Factors factors = co_await alternate(context, x, std::move(start), settings);

  const Ints readers = columnCounts(x);
  Ints rated = sequence(x.columns);
  std::erase_if(rated, [&](int item) { return readers[item] == 0; });
  const Matrix ratedVectors = selectRows(factors.items, rated);
  weights->gram = co_await gramOfColumns(context, ratedVectors);
  weights->offsets = std::move(factors.items);
  addScaled(weights->offsets.values, -1, theta.values);
  co_return weights;
}

std::shared_ptr<FactorModel> makeCtr(const Content& content, const CtrWeights& weights) {
  Matrix vectors = content.mixtures.dense();
  addScaled(std::span(vectors.values).first(weights.offsets.values.size()), 1,
            weights.offsets.values);
  return std::make_shared<FactorModel>(std::move(vectors), FoldIn(weights.gram, weights.objective),
                                       weights.confidence);
}

Task<Floats> unreadNdcg(Context& context, const FactorModel& model, const Content& content,
                        const Log& histories, const SparseMatrix& targets) {
  constexpr int kCutoff = 100;
  const Matrix theta = content.mixtures.dense();
  const auto scorer = [&](int first, View scores) {
    for (int i = 0; i < scores.rows; ++i) {
      multiplyVector(scores.row(i), theta, model.userOf(histories.row(first + i)));
    }
  };
  const double work = model.scoringWork(1.0 * histories.sets.entries() / std::max(targets.rows, 1));
  co_return co_await ndcgByUser(context, histories.sets, targets, kCutoff, work, scorer);
}

}  // namespace shelfwise
