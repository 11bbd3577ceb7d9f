#pragma once

#include "recommenders/neural/gaussian_code.h"
#include "recommenders/neural/output_learner.h"
#include "recommenders/neural/trainer.h"
#include "recommenders/neural/user_vectors.h"

namespace shelfwise::neural {

struct AutoencoderOptions {
  bool variational;
  /// CDAE: each user adds a vector of their own to the first layer.
  bool userVectors;
  /// The widths between the items and the code. The decoder mirrors them.
  Ints hidden;
  int latent;
  Likelihood likelihood;
  float positiveWeight;
  float dropout;
  /// Whether the output bias starts at the items' popularity, and a VAE's noise starts small.
  bool popularityBias;
  /// The items that a step scores: see output_learner.h.
  int sampledItems;
  /// A VAE's β rises linearly to this cap over `annealEpochs`.
  float beta;
  float annealEpochs;

  SHELFWISE_FIELDS(variational, userVectors, hidden, latent, likelihood, positiveWeight, dropout,
                   popularityBias, sampledItems, beta, annealEpochs)
};

/// An example is a user, with the loss in likelihood.h, plus β · KL in a VAE. The input is the
/// user's confidences at unit length, after dropout.
class AutoencoderNetwork final : public Network {
 public:
  AutoencoderNetwork(const Log& log, const AutoencoderOptions& options, int batchSize,
                     Random random);

  int examples() const override { return targets_.rows; }
  Task<double> learn(Context& context, std::span<const int> users, const Step& step) override;
  RecommenderPtr model(const Weights& from) const override;

 private:
  /// The rows of the one table are the items, then the bias, then any users.
  SparseMatrix inputsOf(std::span<const int> users, Random random) const;
  std::span<Layer> encoderLayers();
  std::span<Layer> decoderLayers();
  Task<> forward(Context& context, const SparseMatrix& inputs, float beta, Random random);
  Task<> backward(Context& context, const SparseMatrix& inputs, float beta, const Step& step);

  AutoencoderOptions options_;
  UserVectors users_;
  SparseMatrix targets_;
  int batchRows_;
  int pieceRows_;
  GaussianCode code_;
  DenseStack encoder_;
  DenseStack decoder_;
  Floats losses_;
  TableLearner tableLearner_;
  StackLearner encoderLearner_;
  StackLearner decoderLearner_;
  OutputLearner outputLearner_;
};

Task<TrainerPtr> startAutoencoder(Context& context, const Log& log,
                                  const AutoencoderOptions& options,
                                  const TrainerOptions& training);

}  // namespace shelfwise::neural
