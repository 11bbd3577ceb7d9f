#include "recommenders/content/ctr.h"

#include <algorithm>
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

Ctr::Ctr(IndexPtr index, const CtrWeights& weights)
    : ContentBased(std::move(index)),
      foldIn_(weights.gram, weights.objective),
      confidence_(weights.confidence) {
  Matrix vectors = this->index().content->mixtures.dense();
  addScaled(std::span(vectors.values).first(weights.offsets.values.size()), 1,
            weights.offsets.values);
  vectors_ = std::make_shared<Matrix>(std::move(vectors));
}

Matrix Ctr::vectorsOf(std::span<const int> items) const {
  Matrix result = indexed().mixturesOf(items);
  for (int at = 0; at < result.rows; ++at) {
    if (items[at] < vectors_->rows)
      std::ranges::copy(vectors_->row(items[at]), result.row(at).begin());
  }
  return result;
}

Floats Ctr::userOf(SparseRow history) const {
  return foldIn_.solve(vectorsOf(history.indices),
                       {sequence(history.size()), confidence_(history.values)});
}

void Ctr::score(const History& history, std::span<float> scores) const {
  std::ranges::fill(scores.subspan(vectors_->rows), kNoScore);
  multiplyVector(scores.first(vectors_->rows), *vectors_, userOf(history));
}

double Ctr::scoringWork(double historyLength) const {
  return foldIn_.work(historyLength) + 2.0 * sizeOf(vectors_->values);
}

void Ctr::cosines(int item, std::span<const int> others, std::span<float> result) const {
  Matrix own = vectorsOf({&item, 1});
  normalize(own.values);
  for (int at = 0; at < sizeOf(others); ++at) {
    result[at] = 0;
    if (others[at] >= vectors_->rows) continue;
    const auto other = vectors_->row(others[at]);
    result[at] = std::clamp(dot(other, own.values) / std::max(norm(other), 1e-20F), -1.0F, 1.0F);
  }
}

Floats Ctr::contributions(const History& history, int item) const {
  return foldIn_.contributions(vectorsOf(history.indices),
                               {sequence(history.size()), confidence_(history.values)},
                               vectors_->row(item));
}

Task<Floats> Ctr::unreadNdcg(Context& context, const Log& histories,
                             const SparseMatrix& targets) const {
  constexpr int kCutoff = 100;
  const Matrix theta = index().content->mixtures.dense();
  const auto scorer = [&](int first, View scores) {
    for (int i = 0; i < scores.rows; ++i) {
      multiplyVector(scores.row(i), theta, userOf(histories.row(first + i)));
    }
  };
  const double work = scoringWork(1.0 * histories.sets.entries() / std::max(targets.rows, 1));
  co_return co_await ndcgByUser(context, histories.sets, targets, kCutoff, work, scorer);
}

}  // namespace shelfwise
