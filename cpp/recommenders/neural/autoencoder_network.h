#pragma once

#include "recommenders/neural/gaussian_code.h"
#include "recommenders/neural/learners.h"
#include "recommenders/neural/likelihood.h"
#include "recommenders/neural/training.h"

namespace shelfwise::neural {

struct AutoencoderOptions {
  /// The regularisation is then the cap on β; otherwise it is the penalty λ.
  bool variational;
  /// CDAE: each user adds a vector of their own to the first layer.
  bool userVectors;
  /// The widths between the items and the code. The decoder mirrors them.
  Ints hidden;
  int latent;
  Likelihood likelihood;
  float positiveWeight;
  float dropout;
  float learningRate;
  /// β rises linearly to its cap over this many epochs.
  float annealEpochs;
  Schedule schedule;

  SHELFWISE_FIELDS(variational, userVectors, hidden, latent, likelihood, positiveWeight, dropout,
                   learningRate, annealEpochs, schedule)
};

/// Minimises the sum over users of the loss in likelihood.h, plus β · KL for each user of a VAE, or
/// else ½ λ · |weights|². The input is a user's confidences at unit length, after dropout.
class AutoencoderNetwork final : public Network {
 public:
  AutoencoderNetwork(const SparseMatrix& interactions, const AutoencoderOptions& options,
                     float regularization, Random random);

  int examples() const override { return targets_.rows; }
  Task<double> learn(Context& context, std::span<const int> users, double epoch,
                     Random random) override;
  RecommenderPtr model(const Weights& from) const override;
  std::vector<const Moments*> moments() const override;

 private:
  /// The rows of the one table are the items, then the bias, then any users.
  SparseMatrix inputsOf(std::span<const int> users, Random random) const;
  std::span<Layer> encoderLayers();
  std::span<Layer> decoderLayers();
  Task<> forward(Context& context, const SparseMatrix& inputs, float beta, Random random);
  Task<> backward(Context& context, const SparseMatrix& inputs, float beta);

  const AutoencoderOptions& options_;
  float regularization_;
  SparseMatrix targets_;
  int batchRows_;
  int pieceRows_;
  GaussianCode code_;
  DenseStack encoder_;
  DenseStack decoder_;
  Matrix outputs_;
  Floats losses_;
  float penalty_;
  Adam adam_;
  TableLearner tableLearner_;
  StackLearner encoderLearner_;
  StackLearner decoderLearner_;
  OutputLearner outputLearner_;
};

Task<Fit> trainAutoencoder(Context& context, const Log& log, const AutoencoderOptions& options);

}  // namespace shelfwise::neural
