#include "recommenders/neural/learners.h"

#include <algorithm>

#include "kernels/adam.h"
#include "kernels/vector.h"

namespace shelfwise::neural {

void TableLearner::moveRow(int row, std::span<const float> gradient, float byBias,
                           const Step& step) {
  if (!biases_.empty()) step.move(biases_.subspan(row, 1), {&byBias, 1}, 0);
  step.move(table_.row(row), gradient,
            (strengths_.empty() ? 1 : strengths_[row]) * step.penaltySince(movedAt_[row]));
  movedAt_[row] = step.to;
}

Task<> TableLearner::learn(Context& context, const SparseMatrix& inputs, ConstView gradient,
                           const Step& step) {
  begin(step);
  const SparseMatrix uses = transposed(inputs);
  Ints used;
  for (int row = 0; row < uses.rows; ++row) {
    if (uses.offsets[row] != uses.offsets[row + 1]) used.push_back(row);
  }
  const auto moveRows = [&](int first, int end, int /*thread*/) {
    Floats byRow(table_.columns);
    for (const int row : std::span(used).subspan(first, end - first)) {
      std::ranges::fill(byRow, 0.0F);
      addRows(byRow, uses.row(row), gradient);
      moveRow(row, byRow, biases_.empty() ? 0 : sum(uses.row(row).values), step);
    }
  };
  const double usesPerRow = 1.0 * inputs.entries() / std::max(sizeOf(used), 1);
  co_await context.spend(kScalarWork * (uses.rows + inputs.entries()));
  co_await context.forRanges(sizeOf(used), table_.columns * (2 * usesPerRow + Adam::kWork),
                             moveRows);
}

void moveUnits(Layer& layer, int first, const Matrix& byWeights, std::span<const float> byBias,
               const Step& step) {
  const std::span weights(layer.weights.row(first).data(), byWeights.values.size());
  step.move(weights, byWeights.values, step.penaltySince(step.from));
  step.move(std::span(layer.bias).subspan(first, byBias.size()), byBias, 0);
}

StackLearner::StackLearner(std::span<Layer> layers, int pieces)
    : layers_(layers), gradients_(pieces, Layers(layers.begin(), layers.end())) {}

void StackLearner::backward(DenseStack& stack, int begin, int end, int piece) {
  stack.backward(begin, end);
  for (int i = 0; i < sizeOf(layers_); ++i) {
    Layer& gradient = gradients_[piece][i];
    weightGradients(stack.values(i).rowRange(begin, end),
                    stack.gradients(i + 1).rowRange(begin, end), gradient.weights, gradient.bias);
  }
}

Task<> StackLearner::learn(Context& context, int pieces, const Step& step) {
  for (int i = 0; i < sizeOf(layers_); ++i) {
    Layer& layer = layers_[i];
    const auto learnUnits = [&](int begin, int end, int /*thread*/) {
      Matrix byWeights(end - begin, layer.inputs());
      Floats byBias(end - begin);
      for (int piece = 0; piece < pieces; ++piece) {
        const Layer& part = gradients_[piece][i];
        addScaled(byWeights.values, 1,
                  std::span(part.weights.values).subspan(cellCount(begin, layer.inputs())));
        addScaled(byBias, 1, std::span(part.bias).subspan(begin));
      }
      moveUnits(layer, begin, byWeights, byBias, step);
    };
    co_await context.forRanges(layer.outputs(), layer.inputs() * (4 * pieces + Adam::kWork),
                               learnUnits);
  }
}

}  // namespace shelfwise::neural
