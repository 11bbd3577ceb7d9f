#pragma once

#include "core/context.h"
#include "recommenders/content/content.h"
#include "recommenders/linear/factor_model.h"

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

std::shared_ptr<FactorModel> makeCtr(const Content& content, const CtrWeights& weights);

/// NDCG@100 of held-out users as if nobody had read any item: each is ranked by u · θ.
Task<Floats> unreadNdcg(Context& context, const FactorModel& model, const Content& content,
                        const Log& histories, const SparseMatrix& targets);

}  // namespace shelfwise
