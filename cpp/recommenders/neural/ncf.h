#pragma once

#include "core/random.h"
#include "kernels/simd.h"
#include "recommenders/neural/dense_stack.h"
#include "recommenders/neural/user_vectors.h"
#include "recommenders/recommender.h"

namespace shelfwise::neural {

/// y = a + b
inline void add(std::span<float> y, std::span<const float> a, std::span<const float> b) {
  int i = 0;
  for (; i + kLanes <= sizeOf(y); i += kLanes) store(&y[i], load(&a[i]) + load(&b[i]));
  for (; i < sizeOf(y); ++i) y[i] = a[i] + b[i];
}

/// Draws an item that is not in `history`, which must leave one, with equal chances.
int drawNegative(std::span<const int> history, int items, Random& random);

/// NeuMF (He et al., 2017). A user's vector is (p, a), an item's is (q, b), and the logit is
///   p · q + tower(relu(a + b)).
/// That is the paper's family of functions with two linear maps folded into the embeddings: the
/// weights on the product p ⊙ q, and the tower's first layer, which then costs nothing to compute.
///
/// A training user has their learnt vector. Any other history gets one fitted with all else frozen,
/// under a normal prior with the mean and the spread of the training users' vectors. So does a
/// training user who has had more items since, with the learnt vector as the mean.
class Ncf final : public Recommender {
 public:
  Ncf(Matrix itemVectors, Layers tower, Floats userMean, Floats userSpread, int negatives,
      UserVectors users);
  static RecommenderPtr load(const Tensors& tensors);

  int items() const override { return itemVectors_.rows; }
  void score(const History& history, std::span<float> scores) const override;
  void scoreAmong(const History& history, std::span<const int> candidates,
                  std::span<float> scores) const override;
  double scoringWork(double historyLength) const override;
  void cosines(int item, std::span<const int> others, std::span<float> result) const override;
  Floats contributions(const History& history, int item) const override;
  Tensors tensors() const override;

 private:
  int latent() const { return itemVectors_.columns - tower_.front().inputs(); }
  DenseStack newStack(int rows) const;
  /// Writes the logits of as many items as `stack` has rows, or fewer.
  void computeLogits(std::span<const float> user, std::span<const int> items, DenseStack& stack,
                     std::span<float> logits) const;
  /// Adds the gradient by `user` of the logistic loss of `samples`, whose values are their weights,
  /// negated for unobserved items.
  void addGradient(std::span<const float> user, SparseRow samples, DenseStack& stack,
                   std::span<float> gradient) const;
  Floats vectorOf(const History& history) const;

  Matrix itemVectors_;
  Layers tower_;
  Floats userMean_;
  Floats userSpread_;
  /// For each observed item in training, which sets the weight of the unobserved ones.
  int negatives_;
  UserVectors users_;
};

}  // namespace shelfwise::neural
