#include "recommenders/neural/ncf_network.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/exponential.h"
#include "kernels/vector.h"
#include "recommenders/neural/likelihood.h"
#include "recommenders/neural/ncf.h"

namespace shelfwise::neural {
namespace {

constexpr int kUserTable = 0;
constexpr int kItemTable = 1;
constexpr int kPieceSamples = 256;
constexpr float kFirstLimit = 0.1F;

Weights initialWeights(const SparseMatrix& interactions, const NcfOptions& options, Random random) {
  const int width = options.latent + options.hidden.front();
  Weights weights;
  weights.tables.push_back(randomWeights(interactions.rows, width, kFirstLimit, random));
  weights.tables.push_back(randomWeights(interactions.columns, width, kFirstLimit, random));
  for (int level = 1; level < sizeOf(options.hidden); ++level) {
    weights.layers.push_back(
        randomLayer(options.hidden[level - 1], options.hidden[level], Activation::kRelu, random));
  }
  weights.layers.push_back(randomLayer(options.hidden.back(), 1, Activation::kNone, random));
  return weights;
}

Ints rowLengths(const SparseMatrix& matrix) {
  Ints lengths(matrix.rows);
  for (int row = 0; row < matrix.rows; ++row) lengths[row] = matrix.row(row).size();
  return lengths;
}

/// How many samples each row is in, over the mean. Negatives fall about evenly on all rows.
Floats usage(const Ints& pairs, int negatives) {
  const double mean = std::accumulate(pairs.begin(), pairs.end(), 0.0) / sizeOf(pairs);
  Floats shares;
  for (const int count : pairs)
    shares.push_back(static_cast<float>((count / mean + negatives) / (1 + negatives)));
  return shares;
}

/// y = factor · x
void assignScaled(std::span<float> y, float factor, std::span<const float> x) {
  for (int i = 0; i < sizeOf(y); ++i) y[i] = factor * x[i];
}

/// Makes `matrix` have one entry of 1 in each of `rows` rows, whose columns are yet to be written.
void resizeOneHot(SparseMatrix& matrix, int rows) {
  matrix.rows = rows;
  matrix.offsets = sequence(rows + 1);
  matrix.indices.resize(rows);
  matrix.values.resize(rows, 1);
}

/// Returns the logistic loss, and replaces the logits by its gradient. The weights of unobserved
/// samples are −1, or 0 where a user has no unobserved item.
float logisticLoss(std::span<float> logits, std::span<const float> weights, int samplesPerPair) {
  // With the observed logits negated, every sample costs |weight| · log(1 + e^logit).
  float loss = 0;
  for (int i = 0; i < sizeOf(logits); ++i) {
    if (i % samplesPerPair == 0) logits[i] = -logits[i];
    if (std::abs(weights[i]) == 1) continue;
    float logit = logits[i];
    loss += (std::abs(weights[i]) - 1) * sigmoid({&logit, 1});
  }
  loss += sigmoid(logits);
  for (int i = 0; i < sizeOf(logits); ++i) logits[i] *= -weights[i];
  return loss;
}

}  // namespace

NcfNetwork::NcfNetwork(const Log& log, const NcfOptions& options, int batchSize, Random random)
    : Network(initialWeights(log.sets, options, random)),
      options_(options),
      known_(log),
      pairs_(withConfidences(log.sets)),
      userOfPair_(pairs_.entries()),
      batchPairs_(std::min(batchSize, pairs_.entries())),
      piecePairs_(std::max(1, kPieceSamples / samplesPerPair())),
      users_(pairs_.rows),
      items_(pairs_.columns),
      sampleWeights_(cellCount(batchPairs_, samplesPerPair())),
      userGradients_(batchPairs_, weights.tables[kUserTable].columns),
      itemGradients_(sizeOf(sampleWeights_), userGradients_.columns),
      tower_(weights.layers, options.hidden.front(), Activation::kRelu, itemGradients_.rows),
      userLearner_(weights.tables[kUserTable], usage(rowLengths(pairs_), 0)),
      itemLearner_(weights.tables[kItemTable], usage(columnCounts(pairs_), options.negatives)),
      towerLearner_(weights.layers, pieceCount(batchPairs_, piecePairs_)) {
  for (int user = 0; user < pairs_.rows; ++user) {
    std::fill_n(userOfPair_.begin() + pairs_.offsets[user], pairs_.row(user).size(), user);
  }
}

void NcfNetwork::drawSamples(std::span<const int> pairs, int piece, Random random) {
  const int begin = piece * piecePairs_;
  int sample = begin * samplesPerPair();
  for (int i = begin; i < std::min(begin + piecePairs_, sizeOf(pairs)); ++i) {
    users_.indices[i] = userOfPair_[pairs[i]];
    items_.indices[sample] = pairs_.indices[pairs[i]];
    sampleWeights_[sample++] = pairs_.values[pairs[i]];
    const auto history = pairs_.row(users_.indices[i]).indices;
    const bool hasNegatives = sizeOf(history) < pairs_.columns;
    for (int negative = 0; negative < options_.negatives; ++negative) {
      items_.indices[sample] = hasNegatives ? drawNegative(history, pairs_.columns, random) : 0;
      sampleWeights_[sample++] = hasNegatives ? -1 : 0;
    }
  }
}

float NcfNetwork::learnPiece(int piece, bool isPretraining) {
  const int latent = options_.latent;
  const int perPair = samplesPerPair();
  const int begin = piece * piecePairs_ * perPair;
  const int end = std::min(begin + piecePairs_ * perPair, items_.rows);
  const auto userOf = [&](int i) {
    return weights.tables[kUserTable].row(users_.indices[i / perPair]);
  };
  const auto itemOf = [&](int i) { return weights.tables[kItemTable].row(items_.indices[i]); };

  // These hold the two halves of the logits, and then the gradients by them.
  Floats products(end - begin);
  const std::span byTower(&tower_.outputGradients()(begin, 0), products.size());
  for (int i = begin; i < end; ++i) {
    const auto user = userOf(i);
    products[i - begin] = dot(user.first(latent), itemOf(i));
    add(tower_.inputs().row(i), user.subspan(latent), itemOf(i).subspan(latent));
  }
  tower_.forward(begin, end);
  std::copy_n(&tower_.outputs()(begin, 0), byTower.size(), byTower.begin());

  const auto sampleWeights = std::span(sampleWeights_).subspan(begin);
  if (!isPretraining) addScaled(products, 1, byTower);
  float loss = logisticLoss(products, sampleWeights, perPair);
  if (isPretraining) {
    loss += logisticLoss(byTower, sampleWeights, perPair);
  } else {
    std::ranges::copy(products, byTower.begin());
  }

  towerLearner_.backward(tower_, begin, end, piece);
  for (int i = begin; i < end; ++i) {
    const float slope = products[i - begin];
    const auto byUser = userGradients_.row(i / perPair);
    const auto byItem = itemGradients_.row(i);
    const auto byInputs = tower_.inputGradients().row(i);
    if (i % perPair == 0) std::ranges::fill(byUser, 0.0F);
    addScaled(byUser.first(latent), slope, itemOf(i));
    addScaled(byUser.subspan(latent), 1, byInputs);
    assignScaled(byItem.first(latent), slope, userOf(i));
    assignScaled(byItem.subspan(latent), 1, byInputs);
  }
  return loss;
}

Task<double> NcfNetwork::learn(Context& context, std::span<const int> pairs, const Step& step) {
  resizeOneHot(users_, sizeOf(pairs));
  resizeOneHot(items_, sizeOf(pairs) * samplesPerPair());
  Floats losses(pieceCount(sizeOf(pairs), piecePairs_));
  const auto learnPieces = [&](int begin, int end, int /*thread*/) {
    for (int piece = begin; piece < end; ++piece) {
      drawSamples(pairs, piece, step.random.fork(piece));
      losses[piece] = learnPiece(piece, step.from < 0);
    }
  };
  const double sampleWork =
      4 * weightCount(weights.layers) + 2 * kScalarWork * userGradients_.columns;
  co_await context.forRanges(sizeOf(losses), piecePairs_ * samplesPerPair() * sampleWork,
                             learnPieces);
  co_await towerLearner_.learn(context, sizeOf(losses), step);
  co_await userLearner_.learn(context, users_, userGradients_, step);
  co_await itemLearner_.learn(context, items_, itemGradients_, step);
  co_return std::accumulate(losses.begin(), losses.end(), 0.0);
}

void NcfNetwork::endPretraining() {
  // The joined logit starts as the mean of the two halves'.
  for (Matrix& table : weights.tables) {
    for (int i = 0; i < table.rows; ++i)
      scale(table.row(i).first(options_.latent), std::sqrt(0.5F));
  }
  scale(weights.layers.back().weights.values, 0.5F);
  scale(weights.layers.back().bias, 0.5F);
}

RecommenderPtr NcfNetwork::model(const Weights& from) const {
  const Matrix& users = from.tables[kUserTable];
  const float share = 1 / static_cast<float>(users.rows);
  Floats mean(users.columns);
  for (int i = 0; i < users.rows; ++i) addScaled(mean, share, users.row(i));
  Floats spread(users.columns);
  for (int i = 0; i < users.rows; ++i) {
    for (int k = 0; k < users.columns; ++k) {
      spread[k] += (users(i, k) - mean[k]) * (users(i, k) - mean[k]);
    }
  }
  for (float& value : spread) value = std::sqrt(share * value);
  return std::make_shared<Ncf>(from.tables[kItemTable], from.layers, std::move(mean),
                               std::move(spread), options_.negatives, known_.with(users));
}

Task<TrainerPtr> startNcf(Context& context, const Log& log, const NcfOptions& options,
                          const TrainerOptions& training) {
  co_return std::make_shared<Trainer>(
      std::make_unique<NcfNetwork>(log, options, training.batchSize, context.random(kWeightStream)),
      training);
}

}  // namespace shelfwise::neural
