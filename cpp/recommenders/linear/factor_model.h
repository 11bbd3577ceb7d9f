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
  void score(const History& history, std::span<float> scores) const override;
  void scoreAmong(const History& history, std::span<const int> candidates,
                  std::span<float> scores) const override;
  double scoringWork(double historyLength) const override;
  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    rowCosines(items_, item, others, result);
  }
  Floats contributions(const History& history, int item) const override;

 private:
  Matrix items_;
  FoldIn foldIn_;
  Confidence confidence_;
};

enum class Ridge : bool {
  /// By each row's total confidence (Rendle et al., 2022).
  kScaled,
  /// The same for every row (Hu, Koren and Volinsky, 2008).
  kPlain,
};

/// Implicit alternating least squares: see `RowObjective`.
struct WmfOptions {
  int factors = 0;
  int epochs = 0;
  float regularization = 0;
  float unobservedWeight = 0;
  Ridge ridge = Ridge::kScaled;

  SHELFWISE_FIELDS(factors, epochs, regularization, unobservedWeight, ridge)
};

Task<RecommenderPtr> trainWmf(Context& context, const Log& log, WmfOptions options);

}  // namespace shelfwise
