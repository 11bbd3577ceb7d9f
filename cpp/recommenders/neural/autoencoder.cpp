#include "recommenders/neural/autoencoder.h"

#include <algorithm>
#include <utility>

#include "kernels/vector.h"
#include "recommenders/neural/likelihood.h"

namespace shelfwise::neural {

Autoencoder::Autoencoder(Matrix table, Floats bias, Activation activation, Layers layers,
                         UserVectors users)
    : table_(std::move(table)),
      bias_(std::move(bias)),
      activation_(activation),
      layers_(std::move(layers)),
      users_(std::move(users)) {}

RecommenderPtr Autoencoder::load(const Tensors& tensors) {
  Matrix table = tensors.matrix("input/weights");
  Floats bias = tensors.floats("input/bias", table.columns);
  const int activation = tensors.whole("input/activation", 0, static_cast<int>(Activation::kRelu));
  Layers layers = loadLayers(tensors.part("layers"), table.columns, table.rows);
  UserVectors users(tensors, table.columns);
  return std::make_shared<Autoencoder>(std::move(table), std::move(bias),
                                       static_cast<Activation>(activation), std::move(layers),
                                       std::move(users));
}

Tensors Autoencoder::tensors() const {
  Tensors tensors;
  tensors.put("input/weights", table_);
  tensors.put("input/bias", bias_);
  tensors.put("input/activation", static_cast<int>(activation_));
  tensors.put("layers", layerTensors(layers_));
  users_.putInto(tensors);
  return tensors;
}

Floats Autoencoder::encode(const History& history) const {
  Floats input = confidences(history);
  normalize(input);
  Floats values = bias_;
  if (const auto own = users_.of(history); !own.empty()) addScaled(values, 1, own);
  addRows(values, {history.indices, input}, table_);
  activate(activation_, values);
  for (const Layer& layer : std::span(layers_).first(layers_.size() - 1)) {
    Floats next(layer.outputs());
    forward(layer, values, next);
    values = std::move(next);
  }
  return values;
}

void Autoencoder::score(const History& history, std::span<float> scores) const {
  forward(layers_.back(), encode(history), scores);
}

void Autoencoder::scoreBatch(const Log& histories, int first, View scores) const {
  // A block of items stays in the cache while all the histories pass over it.
  constexpr int kBlockItems = 32;
  std::vector<Floats> codes(scores.rows);
  for (int i = 0; i < scores.rows; ++i) codes[i] = encode(histories.row(first + i));
  for (int item = 0; item < items(); item += kBlockItems) {
    const View block = scores.columnRange(item, std::min(item + kBlockItems, items()));
    for (int i = 0; i < scores.rows; ++i) forward(layers_.back(), codes[i], block.row(i), item);
  }
}

void Autoencoder::scoreAmong(const History& history, std::span<const int> candidates,
                             std::span<float> scores) const {
  // Items are scored four at a time, so one alone costs as much as four.
  if (sizeOf(candidates) > items() / kLanes) {
    score(history, scores);
    return;
  }
  const Floats code = encode(history);
  for (const int item : candidates) forward(layers_.back(), code, scores.subspan(item, 1), item);
}

double Autoencoder::scoringWork(double historyLength) const {
  return 4 * historyLength * table_.columns + 1.5 * weightCount(layers_);
}

void Autoencoder::cosines(int item, std::span<const int> others, std::span<float> result) const {
  rowCosines(layers_.back().weights, item, others, result);
}

}  // namespace shelfwise::neural
