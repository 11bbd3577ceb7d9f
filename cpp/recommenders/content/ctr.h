#pragma once

#include "core/context.h"
#include "recommenders/content/content_based.h"
#include "recommenders/linear/confidence.h"
#include "recommenders/linear/fold_in.h"

namespace shelfwise {

/// Collaborative topic regression (Wang and Blei, 2011), with θ fixed. An observed pair has
/// confidence 1.
struct CtrOptions {
  float itemRegularization = 0;
  float userRegularization = 0;
  float unobservedWeight = 0;
  int epochs = 0;

  SHELFWISE_FIELDS(itemRegularization, userRegularization, unobservedWeight, epochs)
};

/// What the log adds to the topics. An item's vector is its θ plus its offset, so it follows an
/// edit of its text. An item past the last offset has none.
struct CtrWeights : Model {
  Matrix offsets;
  /// VᵀV over the items that somebody has rated.
  Matrix gram;
  RowObjective objective;
  Confidence confidence;

  static CtrWeights load(const Tensors& tensors, int items, int topics);
  Tensors tensors() const override;
};

Task<std::shared_ptr<CtrWeights>> trainCtr(Context& context, const Log& log, const Content& content,
                                           CtrOptions options);

/// Scores u · v, where a history's u is solved for exactly. A query document's v is its θ.
class Ctr final : public ContentBased {
 public:
  Ctr(IndexPtr index, const CtrWeights& weights);

  Floats userOf(SparseRow history) const;
  /// Each user's NDCG@100 as if nobody had read any item: each is ranked by u · θ.
  Task<Floats> unreadNdcg(Context& context, const Log& histories,
                          const SparseMatrix& targets) const;

  void score(const History& history, std::span<float> scores) const override;
  double scoringWork(double historyLength) const override;
  void cosines(int item, std::span<const int> others, std::span<float> result) const override;
  bool affinity(SparseRow /*set*/, std::span<float> /*result*/) const override { return false; }
  Floats contributions(const History& history, int item) const override;

 private:
  std::shared_ptr<ContentBased> copy() const override { return std::make_shared<Ctr>(*this); }
  Matrix vectorsOf(std::span<const int> items) const;

  std::shared_ptr<const Matrix> vectors_;
  FoldIn foldIn_;
  Confidence confidence_;
};

}  // namespace shelfwise
