#pragma once

#include <memory>

#include "core/context.h"
#include "recommenders/linear/confidence.h"
#include "recommenders/linear/fold_in.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// Scores u · v, where a history's u is solved for exactly. WMF, CTR and imported factors use it.
class FactorModel final : public Recommender {
 public:
  static constexpr int kMostFactors = 1024;

  FactorModel(Matrix items, FoldIn foldIn, Confidence confidence);
  /// For items that all count in the fold-in's Gram matrix.
  static Task<RecommenderPtr> make(Context& context, Matrix items, RowObjective objective,
                                   Confidence confidence);
  static Task<RecommenderPtr> load(Context& context, const Tensors& tensors);
  Tensors tensors() const override;

  Floats userOf(SparseRow history) const;

  int items() const override { return items_.rows; }
  void score(SparseRow history, std::span<float> scores) const override;
  void scoreAmong(SparseRow history, std::span<const int> candidates,
                  std::span<float> scores) const override;
  double scoringWork(double historyLength) const override;
  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    rowCosines(items_, item, others, result);
  }
  Floats contributions(SparseRow history, int item) const override;

 private:
  Matrix items_;
  FoldIn foldIn_;
  Confidence confidence_;
};

/// iALS as Rendle et al. (2022) scale it: see `RowObjective`.
struct WmfOptions {
  int factors = 0;
  int epochs = 0;
  float regularization = 0;
  float unobservedWeight = 0;

  SHELFWISE_FIELDS(factors, epochs, regularization, unobservedWeight)
};

Task<RecommenderPtr> trainWmf(Context& context, const SparseMatrix& interactions,
                              WmfOptions options);

}  // namespace shelfwise
