#pragma once

#include <span>
#include <vector>

#include "recommenders/neural/learners.h"
#include "recommenders/neural/likelihood.h"

namespace shelfwise::neural {

/// Learns an autoencoder's last layer, which has a unit for each item.
///
/// With fewer `samples` than items, a step's cost does not grow with the catalogue. Its users then
/// share one draw of that many items, in which item j is with probability p[j]. A user's observed
/// items count in full, drawn or not, and each other drawn item counts as 1 / p[j] unobserved ones
/// (Horvitz and Thompson, 1952). So sums over all items are estimated without bias.
class OutputLearner {
 public:
  /// `targets` holds each user's confidences, and a batch has at most `rows` users.
  OutputLearner(Layer& layer, const SparseMatrix& targets, Loss loss, int samples, int rows);

  /// Adds each user's loss to `losses`, writes the gradient by the inputs, and moves the layer.
  Task<> learn(Context& context, std::span<const int> users, ConstView inputs, View byInputs,
               std::span<float> losses, const Step& step);

 private:
  bool isSampled() const { return !chances_.empty(); }
  /// The units that are computed for every user.
  const Layer& shared() const { return isSampled() ? drawnLayer_ : layer_; }
  double unitWork(int rows) const;
  Task<> draw(Context& context, Random random);
  /// The loss of row i, with `undrawn_` left holding its gradient by the undrawn observed items.
  float sampledLoss(int i, SparseRow observed, std::span<const float> input);
  Task<> learnShared(Context& context, ConstView inputs, const Step& step);

  Layer& layer_;
  const SparseMatrix& targets_;
  Loss loss_;
  int units_;
  int blockUnits_;
  /// Each user's outputs, and then the gradient by them.
  Matrix outputs_;
  /// Block b adds its part of the gradient by the inputs to number b modulo their count.
  std::vector<Matrix> partialSums_;

  std::vector<double> chances_;
  Ints drawn_;
  /// For each drawn item, 1 / p.
  Floats standsFor_;
  /// Each item's place in `drawn_`, or −1.
  Ints places_;
  Layer drawnLayer_;
  SparseMatrix undrawn_;
  TableLearner rowLearner_;
};

}  // namespace shelfwise::neural
