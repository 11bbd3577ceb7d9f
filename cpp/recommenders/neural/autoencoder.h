#pragma once

#include "recommenders/neural/layer.h"
#include "recommenders/neural/user_vectors.h"
#include "recommenders/recommender.h"

namespace shelfwise::neural {

/// Mult-VAE, Mult-DAE or CDAE once it is trained: a history of unit length goes through a sparse
/// layer and then dense ones, the last of which has a unit for each item. A VAE keeps only its
/// mean.
class Autoencoder final : public Recommender {
 public:
  /// `table` is items × width. Its weighted rows, `bias` and any vector of the user's are summed,
  /// then activated.
  Autoencoder(Matrix table, Floats bias, Activation activation, Layers layers, UserVectors users);
  static RecommenderPtr load(const Tensors& tensors);

  int items() const override { return table_.rows; }
  void score(const History& history, std::span<float> scores) const override;
  void scoreBatch(const Log& histories, int first, View scores) const override;
  void scoreAmong(const History& history, std::span<const int> candidates,
                  std::span<float> scores) const override;
  double scoringWork(double historyLength) const override;
  void cosines(int item, std::span<const int> others, std::span<float> result) const override;
  Tensors tensors() const override;

 private:
  /// The input of the last layer.
  Floats encode(const History& history) const;

  Matrix table_;
  Floats bias_;
  Activation activation_;
  Layers layers_;
  UserVectors users_;
};

}  // namespace shelfwise::neural
