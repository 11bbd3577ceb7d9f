#include "recommenders/neural/ncf.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "kernels/adam.h"
#include "kernels/exponential.h"
#include "kernels/vector.h"
#include "recommenders/neural/likelihood.h"

namespace shelfwise::neural {
namespace {

constexpr int kMostNegatives = 100;
constexpr int kStackRows = 128;
constexpr int kFitSteps = 24;
/// In units of the users' spread. It falls linearly to zero.
constexpr float kFitRate = 0.4F;
constexpr float kFitMomentum = 0.6F;
/// The items that one step of the fit looks at, whatever the length of the history.
constexpr int kStepPositives = 128;
constexpr int kStepNegatives = 256;

}  // namespace

int drawNegative(std::span<const int> history, int items, Random& random) {
  // The rank-th absent item lies after the entries that have at most `rank` absent items below
  // them. The search has no branch to mispredict.
  const int rank = random.below(items - sizeOf(history));
  if (history.empty()) return rank;
  int at = 0;
  for (int length = sizeOf(history); length > 1; length -= length / 2) {
    const int middle = at + length / 2;
    at += (length / 2) & -static_cast<int>(history[middle] - middle <= rank);
  }
  return rank + at + static_cast<int>(history[at] - at <= rank);
}

Ncf::Ncf(Matrix itemVectors, Layers tower, Floats userMean, Floats userSpread, int negatives,
         UserVectors users)
    : itemVectors_(std::move(itemVectors)),
      tower_(std::move(tower)),
      userMean_(std::move(userMean)),
      userSpread_(std::move(userSpread)),
      negatives_(negatives),
      users_(std::move(users)) {}

RecommenderPtr Ncf::load(const Tensors& tensors) {
  Matrix vectors = tensors.matrix("items");
  const int width = vectors.columns;
  Layers tower = loadLayers(tensors.part("tower"), Tensors::kAnySize, 1);
  requireIntact(vectors.rows > 0 && tower.front().inputs() < width,
                "item vectors that are wider than the tower");
  return std::make_shared<Ncf>(
      std::move(vectors), std::move(tower), tensors.floats("prior/mean", width),
      tensors.floats("prior/spread", width), tensors.whole("negatives", 1, kMostNegatives),
      UserVectors(tensors, width));
}

Tensors Ncf::tensors() const {
  Tensors tensors;
  tensors.put("items", itemVectors_);
  tensors.put("tower", layerTensors(tower_));
  tensors.put("prior/mean", userMean_);
  tensors.put("prior/spread", userSpread_);
  tensors.put("negatives", negatives_);
  users_.putInto(tensors);
  return tensors;
}

DenseStack Ncf::newStack(int rows) const {
  return {tower_, tower_.front().inputs(), Activation::kRelu, rows};
}

void Ncf::computeLogits(std::span<const float> user, std::span<const int> items, DenseStack& stack,
                        std::span<float> logits) const {
  const auto p = user.first(latent());
  const auto a = user.subspan(latent());
  for (int i = 0; i < sizeOf(items); ++i) {
    const auto item = itemVectors_.row(items[i]);
    logits[i] = dot(p, item);
    add(stack.inputs().row(i), a, item.subspan(p.size()));
  }
  stack.forward(0, sizeOf(items));
  for (int i = 0; i < sizeOf(items); ++i) logits[i] += stack.outputs()(i, 0);
}

void Ncf::addGradient(std::span<const float> user, SparseRow samples, DenseStack& stack,
                      std::span<float> gradient) const {
  Floats slopes(samples.size());
  computeLogits(user, samples.indices, stack, slopes);
  sigmoid(slopes);
  for (int i = 0; i < samples.size(); ++i) {
    const float weight = samples.values[i];
    slopes[i] = weight > 0 ? weight * (slopes[i] - 1) : -weight * slopes[i];
    stack.outputGradients()(i, 0) = slopes[i];
  }
  stack.backward(0, samples.size());
  addRows(gradient.first(latent()), {samples.indices, slopes}, itemVectors_);
  for (int i = 0; i < samples.size(); ++i) {
    addScaled(gradient.subspan(latent()), 1, stack.inputGradients().row(i));
  }
}

Floats Ncf::vectorOf(const History& history) const {
  const auto learnt = users_.of(history);
  const std::span<const float> centre = learnt.empty() ? userMean_ : learnt;
  Floats user(centre.begin(), centre.end());
  if (history.empty() || (!learnt.empty() && !users_.hasGrown(history))) return user;
  const int width = sizeOf(user);
  const int length = history.size();
  const int positives = std::min(length, kStepPositives);
  const int negatives = length < items() ? kStepNegatives : 0;
  const Floats confidence = confidences(history);
  // A fixed stream, so that a history always gets the same answer.
  Random random(0);
  Ints order = sequence(length);
  random.shuffle(order);
  Ints items(positives + negatives);
  Floats weights(items.size(), -static_cast<float>(1.0 * negatives_ * length / kStepNegatives));
  DenseStack stack = newStack(sizeOf(items));

  // The unknown is (user − centre) / spread, whose prior is a penalty of 1.
  Floats standardized(width);
  Moments moments(width);
  Adam adam(kFitMomentum);
  for (int step = 0; step < kFitSteps; ++step) {
    for (int i = 0; i < positives; ++i) {
      const int at = order[(step * positives + i) % length];
      items[i] = history.indices[at];
      weights[i] = confidence[at] * static_cast<float>(1.0 * length / positives);
    }
    for (int& item : std::span(items).last(negatives)) {
      item = drawNegative(history.indices, itemVectors_.rows, random);
    }
    Floats gradient(width);
    addGradient(user, {items, weights}, stack, gradient);
    for (int k = 0; k < width; ++k) gradient[k] *= userSpread_[k];
    adam.advance(kFitRate * static_cast<float>(kFitSteps - step) / kFitSteps);
    adam.move(standardized, gradient, 1, moments);
    for (int k = 0; k < width; ++k) user[k] = centre[k] + userSpread_[k] * standardized[k];
  }
  return user;
}

void Ncf::score(const History& history, std::span<float> scores) const {
  scoreAmong(history, sequence(items()), scores);
}

void Ncf::scoreAmong(const History& history, std::span<const int> candidates,
                     std::span<float> scores) const {
  const Floats user = vectorOf(history);
  DenseStack stack = newStack(kStackRows);
  Floats logits(kStackRows);
  for (int first = 0; first < sizeOf(candidates); first += kStackRows) {
    const auto some = candidates.subspan(first, std::min(kStackRows, sizeOf(candidates) - first));
    computeLogits(user, some, stack, logits);
    for (int i = 0; i < sizeOf(some); ++i) scores[some[i]] = logits[i];
  }
}

double Ncf::scoringWork(double historyLength) const {
  const double samples = std::min(historyLength, 1.0 * kStepPositives) + kStepNegatives;
  const double sampleWork = 2 * weightCount(tower_) + 8.0 * itemVectors_.columns;
  return (2 * kFitSteps * samples + items()) * sampleWork;
}

void Ncf::cosines(int item, std::span<const int> others, std::span<float> result) const {
  rowCosines(itemVectors_.view().columnRange(0, latent()), item, others, result);
}

/// Leaving an entry out would take a whole fit for each, and the samples' noise would hide the
/// difference. At the fit's optimum, p − mean = spread² ⊙ Σ c · (1 − σ(logit)) · q over the
/// history, plus the negatives' terms, and these are the history's terms of p · q.
Floats Ncf::contributions(const History& history, int item) const {
  const Floats user = vectorOf(history);
  Floats direction(latent());
  for (int k = 0; k < latent(); ++k) {
    direction[k] = userSpread_[k] * userSpread_[k] * itemVectors_(item, k);
  }
  Floats shares(history.size());
  DenseStack stack = newStack(history.size());
  computeLogits(user, history.indices, stack, shares);
  sigmoid(shares);
  const Floats confidence = confidences(history);
  for (int at = 0; at < history.size(); ++at) {
    const float likeness = dot(direction, itemVectors_.row(history.indices[at]));
    shares[at] = confidence[at] * (1 - shares[at]) * likeness;
  }
  return shares;
}

}  // namespace shelfwise::neural
