#include "recommenders/neural/autoencoder_network.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/vector.h"
#include "recommenders/neural/autoencoder.h"

namespace shelfwise::neural {
namespace {

constexpr std::uint64_t kDropoutStream = 0;
constexpr std::uint64_t kNoiseStream = 1;
/// Noise as wide as the prior would drown the first epochs' signal.
constexpr float kFirstLogVariance = -3;

/// The width and the activation of the encoder's level, which is the code after the hidden ones.
int encoderWidth(const AutoencoderOptions& options, int level) {
  if (level < sizeOf(options.hidden)) return options.hidden[level];
  return options.variational ? 2 * options.latent : options.latent;
}

Activation encoderActivation(const AutoencoderOptions& options, int level) {
  const bool isStatistics = options.variational && level == sizeOf(options.hidden);
  return isStatistics ? Activation::kNone : Activation::kTanh;
}

Weights initialWeights(const SparseMatrix& interactions, const AutoencoderOptions& options,
                       Random random) {
  const int items = interactions.columns;
  const int depth = sizeOf(options.hidden);
  const int width = encoderWidth(options, 0);
  Weights weights;
  Matrix& table =
      weights.tables.emplace_back(items + 1 + (options.userVectors ? interactions.rows : 0), width);
  std::ranges::copy(randomWeights(items, width, xavierLimit(items, width), random).values,
                    table.values.begin());
  for (int level = 1; level <= depth; ++level) {
    weights.layers.push_back(randomLayer(options.hidden[level - 1], encoderWidth(options, level),
                                         encoderActivation(options, level), random));
  }
  if (options.variational && options.popularityBias) {
    const std::span<float> bias = depth == 0 ? table.row(items) : weights.layers.back().bias;
    std::ranges::fill(bias.last(options.latent), kFirstLogVariance);
  }
  int inputs = options.latent;
  for (int level = depth - 1; level >= 0; inputs = options.hidden[level--]) {
    weights.layers.push_back(randomLayer(inputs, options.hidden[level], Activation::kTanh, random));
  }
  weights.layers.push_back(randomLayer(inputs, items, Activation::kNone, random));
  if (options.popularityBias) {
    weights.layers.back().bias =
        popularityOutputs({options.likelihood, options.positiveWeight}, interactions);
  }
  return weights;
}

Floats allButOne(int rows, int spared) {
  Floats strengths(rows, 1);
  strengths[spared] = 0;
  return strengths;
}

/// Dense layers are packed once for each piece, so they need longer pieces than a table does.
int pieceRowsFor(int batchRows, bool hasDenseLayers) {
  return hasDenseLayers ? roundUp(std::max(32, pieceCount(batchRows, 8))) : 8;
}

}  // namespace

AutoencoderNetwork::AutoencoderNetwork(const Log& log, const AutoencoderOptions& options,
                                       int batchSize, Random random)
    : Network(initialWeights(log.sets, options, random)),
      options_(options),
      users_(options.userVectors ? UserVectors(log) : UserVectors()),
      targets_(withConfidences(log.sets)),
      batchRows_(std::min(batchSize, targets_.rows)),
      pieceRows_(pieceRowsFor(batchRows_, !options.hidden.empty())),
      code_(random.fork(kNoiseStream)),
      encoder_(encoderLayers(), encoderWidth(options, 0), encoderActivation(options, 0),
               batchRows_),
      decoder_(decoderLayers(), options.latent, Activation::kNone, batchRows_),
      losses_(batchRows_),
      tableLearner_(weights.tables[0], allButOne(weights.tables[0].rows, targets_.columns)),
      encoderLearner_(encoderLayers(), pieceCount(batchRows_, pieceRows_)),
      decoderLearner_(decoderLayers(), pieceCount(batchRows_, pieceRows_)),
      outputLearner_(weights.layers.back(), targets_, {options.likelihood, options.positiveWeight},
                     options.sampledItems, batchRows_) {}

std::span<Layer> AutoencoderNetwork::encoderLayers() {
  return std::span(weights.layers).first(options_.hidden.size());
}

std::span<Layer> AutoencoderNetwork::decoderLayers() {
  return std::span(weights.layers).subspan(options_.hidden.size(), options_.hidden.size());
}

SparseMatrix AutoencoderNetwork::inputsOf(std::span<const int> users, Random random) const {
  const int items = targets_.columns;
  SparseMatrix inputs(weights.tables[0].rows);
  for (const int user : users) {
    const SparseRow row = targets_.row(user);
    const float factor = 1 / (norm(row.values) * (1 - options_.dropout));
    for (int at = 0; at < row.size(); ++at) {
      if (random.uniform() >= options_.dropout) {
        inputs.append(row.indices[at], factor * row.values[at]);
      }
    }
    inputs.append(items, 1);
    if (options_.userVectors) inputs.append(items + 1 + user, 1);
    inputs.endRow();
  }
  return inputs;
}

Task<> AutoencoderNetwork::forward(Context& context, const SparseMatrix& inputs, float beta,
                                   Random random) {
  const Matrix& table = weights.tables[0];
  const auto forwardPieces = [&](int firstPiece, int endPiece, int /*thread*/) {
    const int begin = firstPiece * pieceRows_;
    const int end = std::min(endPiece * pieceRows_, inputs.rows);
    for (int i = begin; i < end; ++i) {
      std::ranges::fill(encoder_.inputs().row(i), 0.0F);
      addRows(encoder_.inputs().row(i), inputs.row(i), table);
    }
    encoder_.forward(begin, end);
    for (int i = begin; i < end; ++i) {
      if (options_.variational) {
        losses_[i] =
            beta * code_.sample(encoder_.outputs().row(i), random.fork(i), decoder_.inputs().row(i),
                                encoder_.outputGradients().row(i));
      } else {
        losses_[i] = 0;
        std::ranges::copy(encoder_.outputs().row(i), decoder_.inputs().row(i).begin());
      }
    }
    decoder_.forward(begin, end);
  };
  const double rowWork = table.columns * (4.0 * inputs.entries() / inputs.rows + kScalarWork) +
                         weightCount(encoderLayers()) + weightCount(decoderLayers());
  co_await context.forRanges(pieceCount(inputs.rows, pieceRows_), pieceRows_ * rowWork,
                             forwardPieces);
}

Task<> AutoencoderNetwork::backward(Context& context, const SparseMatrix& inputs, float beta,
                                    const Step& step) {
  const int rows = inputs.rows;
  const auto backwardPieces = [&](int firstPiece, int endPiece, int /*thread*/) {
    for (int piece = firstPiece; piece < endPiece; ++piece) {
      const int begin = piece * pieceRows_;
      const int end = std::min(begin + pieceRows_, rows);
      decoderLearner_.backward(decoder_, begin, end, piece);
      for (int i = begin; i < end; ++i) {
        const auto byCode = decoder_.inputGradients().row(i);
        if (options_.variational) {
          GaussianCode::backward(encoder_.outputs().row(i), decoder_.inputs().row(i), byCode, beta,
                                 encoder_.outputGradients().row(i));
        } else {
          std::ranges::copy(byCode, encoder_.outputGradients().row(i).begin());
        }
      }
      encoderLearner_.backward(encoder_, begin, end, piece);
    }
  };
  const int pieces = pieceCount(rows, pieceRows_);
  const double rowWork = kScalarWork * options_.latent + 1.5 * weightCount(encoderLayers()) +
                         1.5 * weightCount(decoderLayers());
  co_await context.forRanges(pieces, pieceRows_ * rowWork, backwardPieces);
  co_await decoderLearner_.learn(context, pieces, step);
  co_await encoderLearner_.learn(context, pieces, step);
  co_await tableLearner_.learn(context, inputs, encoder_.inputGradients(), step);
}

Task<double> AutoencoderNetwork::learn(Context& context, std::span<const int> users,
                                       const Step& step) {
  const double ramp = step.from < options_.annealEpochs ? step.from / options_.annealEpochs : 1;
  const auto beta = static_cast<float>(ramp * options_.beta);
  const SparseMatrix inputs = inputsOf(users, step.random.fork(kDropoutStream));
  co_await forward(context, inputs, beta, step.random.fork(kNoiseStream));
  co_await outputLearner_.learn(context, users, decoder_.outputs().rowRange(0, inputs.rows),
                                decoder_.outputGradients(), losses_, step);
  co_await backward(context, inputs, beta, step);
  co_return std::accumulate(losses_.begin(), losses_.begin() + inputs.rows, 0.0);
}

RecommenderPtr AutoencoderNetwork::model(const Weights& from) const {
  const int items = targets_.columns;
  const int depth = sizeOf(options_.hidden);
  const int width = depth == 0 ? options_.latent : options_.hidden[0];
  const ConstView table = from.tables[0].view().columnRange(0, width);
  // A new history gets the mean of the users' vectors. A known user adds how theirs differs.
  Matrix users(table.rows - items - 1, width);
  Floats mean(width);
  for (int user = 0; user < users.rows; ++user) {
    std::ranges::copy(table.row(items + 1 + user), users.row(user).begin());
    addScaled(mean, 1 / static_cast<float>(users.rows), users.row(user));
  }
  for (int user = 0; user < users.rows; ++user) addScaled(users.row(user), -1, mean);
  Floats bias(table.row(items).begin(), table.row(items).end());
  addScaled(bias, 1, mean);
  Layers layers = from.layers;
  if (depth > 0) {
    Layer& code = layers[depth - 1];
    code.weights = selectRows(code.weights, sequence(options_.latent));
    code.bias.resize(options_.latent);
  }
  return std::make_shared<Autoencoder>(selectRows(table, sequence(items)), std::move(bias),
                                       encoderActivation(options_, 0), std::move(layers),
                                       users_.with(std::move(users)));
}

Task<TrainerPtr> startAutoencoder(Context& context, const Log& log,
                                  const AutoencoderOptions& options,
                                  const TrainerOptions& training) {
  co_return std::make_shared<Trainer>(
      std::make_unique<AutoencoderNetwork>(log, options, training.batchSize,
                                           context.random(kWeightStream)),
      training);
}

}  // namespace shelfwise::neural
