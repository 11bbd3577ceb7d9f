#pragma once

#include "recommenders/neural/learners.h"
#include "recommenders/neural/trainer.h"
#include "recommenders/neural/user_vectors.h"

namespace shelfwise::neural {

struct NcfOptions {
  /// The width of p and q.
  int latent;
  /// The tower's widths. The first is that of a and b.
  Ints hidden;
  /// Drawn afresh for each observed pair in each epoch.
  int negatives;

  SHELFWISE_FIELDS(latent, hidden, negatives)
};

/// Trains the model of ncf.h. An example is an observed pair, with the loss
///   c · log(1 + e^−logit) + Σ log(1 + e^logit) over its negatives,
/// where c is its confidence. In pre-training, the product and the tower each have that loss on
/// their own.
///
/// A user's or an item's vector is penalised in proportion to the samples that it is in:
/// ½ λ · s · |vector|², with s = 1 on average. One λ for all would flatten short histories.
class NcfNetwork final : public Network {
 public:
  NcfNetwork(const Log& log, const NcfOptions& options, int batchSize, Random random);

  int examples() const override { return pairs_.entries(); }
  Task<double> learn(Context& context, std::span<const int> pairs, const Step& step) override;
  void endPretraining() override;
  RecommenderPtr model(const Weights& from) const override;

 private:
  /// A pair's own item, then its negatives.
  int samplesPerPair() const { return 1 + options_.negatives; }
  void drawSamples(std::span<const int> pairs, int piece, Random random);
  /// Returns the loss of one piece of the batch, and leaves its gradients.
  float learnPiece(int piece, bool isPretraining);

  NcfOptions options_;
  UserVectors known_;
  SparseMatrix pairs_;
  Ints userOfPair_;
  int batchPairs_;
  int piecePairs_;
  /// One entry in each row: the user of a pair, and the item of a sample.
  SparseMatrix users_;
  SparseMatrix items_;
  Floats sampleWeights_;
  Matrix userGradients_;
  Matrix itemGradients_;
  DenseStack tower_;
  TableLearner userLearner_;
  TableLearner itemLearner_;
  StackLearner towerLearner_;
};

Task<TrainerPtr> startNcf(Context& context, const Log& log, const NcfOptions& options,
                          const TrainerOptions& training);

}  // namespace shelfwise::neural
