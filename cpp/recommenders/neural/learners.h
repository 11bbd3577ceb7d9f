#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/sparse_matrix.h"
#include "recommenders/neural/dense_stack.h"
#include "recommenders/neural/network.h"

namespace shelfwise::neural {

inline int pieceCount(int count, int pieceSize) { return (count + pieceSize - 1) / pieceSize; }

// A learner works out the gradient of weights that it does not own. Gradients are used as soon as
// they are made, while they and their weights are in the cache.

/// Learns a table of which a step uses only some rows: a first layer, or embeddings. A row takes
/// the penalty of the steps that it sat out when it is next used.
class TableLearner {
 public:
  /// Row i's penalty is `strengths[i]` times the usual.
  TableLearner(Matrix& table, Floats strengths) : table_(table), strengths_(std::move(strengths)) {}
  /// For a layer whose units are used as rows, each with its bias.
  explicit TableLearner(Layer& layer) : table_(layer.weights), biases_(layer.bias) {}

  /// `gradient` is by inputs · table. Only the rows that `inputs` name are moved.
  Task<> learn(Context& context, const SparseMatrix& inputs, ConstView gradient, const Step& step);

  /// Call it in each step, before any `moveRow`.
  void begin(const Step& step) { movedAt_.resize(table_.rows, step.from); }
  void moveRow(int row, std::span<const float> gradient, float byBias, const Step& step);

 private:
  Matrix& table_;
  std::span<float> biases_;
  Floats strengths_;
  std::vector<double> movedAt_;
};

/// Moves units first … first + byWeights.rows − 1 of a layer that every step uses whole.
void moveUnits(Layer& layer, int first, const Matrix& byWeights, std::span<const float> byBias,
               const Step& step);

/// Learns the layers of a DenseStack, from a batch that is cut into pieces of rows.
class StackLearner {
 public:
  StackLearner(std::span<Layer> layers, int pieces);

  /// Runs `stack.backward` on the rows of one piece, and keeps their gradient by the weights.
  void backward(DenseStack& stack, int begin, int end, int piece);
  /// Adds up the first `pieces` gradients in order, and moves the weights.
  Task<> learn(Context& context, int pieces, const Step& step);

 private:
  std::span<Layer> layers_;
  /// By piece, then by layer.
  std::vector<Layers> gradients_;
};

}  // namespace shelfwise::neural
