#include "recommenders/neural/likelihood.h"

#include <algorithm>
#include <cmath>

#include "kernels/exponential.h"
#include "kernels/vector.h"

namespace shelfwise::neural {
namespace {

void multiplyEach(std::span<float> values, std::span<const float> factors) {
  for (int i = 0; i < sizeOf(factors); ++i) values[i] *= factors[i];
}

float multinomialLoss(SparseRow observed, std::span<float> outputs, std::span<const float> counts) {
  const float total = sum(observed.values);
  const float observedOutputs = dot(observed, outputs);
  float logMass = softmax(outputs, total);
  if (!counts.empty()) {
    multiplyEach(outputs, counts);
    const float growth = sum(outputs) / total;
    scale(outputs, 1 / growth);
    logMass += std::log(growth);
  }
  addScaled(outputs, -1, observed);
  return total * logMass - observedOutputs;
}

/// Σ count · log(1 + e^z), from log(1 + e^z) = max(z, 0) − log(max(σ, 1 − σ)).
float softplus(std::span<float> outputs, std::span<const float> counts) {
  if (counts.empty()) return sigmoid(outputs);
  const int size = roundUp(sizeOf(outputs));
  Floats weights(counts.begin(), counts.end());
  Floats values(outputs.begin(), outputs.end());
  weights.resize(size);
  values.resize(size);
  Float4 total = {};
  for (int i = 0; i < size; i += kLanes)
    total += load(&weights[i]) * max4(load(&values[i]), splat(0));
  sigmoid(values);
  for (int i = 0; i < size; i += kLanes) {
    const Float4 chance = load(&values[i]);
    total -= load(&weights[i]) * log4(max4(chance, 1 - chance));
  }
  std::copy_n(values.begin(), outputs.size(), outputs.begin());
  multiplyEach(outputs, counts);
  return sumLanes(total);
}

float halfSquares(std::span<float> outputs, std::span<const float> counts) {
  if (counts.empty()) return dot(outputs, outputs) / 2;
  const Floats values(outputs.begin(), outputs.end());
  multiplyEach(outputs, counts);
  return dot(outputs, values) / 2;
}

/// The two other losses differ in one function, which replaces the outputs by the gradient of the
/// loss that they would have if unobserved, and returns that loss. An observed output z costs as
/// much as an unobserved one at `mirror` − z.
float pointwiseLoss(float (*unobservedLoss)(std::span<float>, std::span<const float>), float mirror,
                    float positiveWeight, SparseRow observed, std::span<float> outputs,
                    std::span<const float> counts) {
  float loss = 0;
  Floats gradients(observed.size());
  for (int at = 0; at < observed.size(); ++at) {
    float& output = outputs[observed.indices[at]];
    const float weight = positiveWeight * observed.values[at];
    float mirrored = mirror - output;
    loss += weight * unobservedLoss({&mirrored, 1}, {});
    gradients[at] = -weight * mirrored;
    output = 0;
  }
  float zero = 0;
  loss += unobservedLoss(outputs, counts) -
          static_cast<float>(observed.size()) * unobservedLoss({&zero, 1}, {});
  for (int at = 0; at < observed.size(); ++at) outputs[observed.indices[at]] = gradients[at];
  return loss;
}

}  // namespace

Floats confidences(SparseRow row) {
  Floats result(row.size(), 1);
  if (std::ranges::equal(row.values, result)) return result;
  double total = 0;
  for (int at = 0; at < row.size(); ++at) total += result[at] = std::log1p(row.values[at]);
  for (float& value : result)
    value = total > 0 ? static_cast<float>(value / total * row.size()) : 1;
  return result;
}

SparseMatrix withConfidences(SparseMatrix interactions) {
  for (int user = 0; user < interactions.rows; ++user) {
    std::ranges::copy(confidences(interactions.row(user)), interactions.rowValues(user).begin());
  }
  return interactions;
}

float lossAndGradient(Loss loss, SparseRow observed, std::span<float> outputs,
                      std::span<const float> counts) {
  if (loss.likelihood == Likelihood::kMultinomial)
    return multinomialLoss(observed, outputs, counts);
  return loss.likelihood == Likelihood::kLogistic
             ? pointwiseLoss(softplus, 0, loss.positiveWeight, observed, outputs, counts)
             : pointwiseLoss(halfSquares, 1, loss.positiveWeight, observed, outputs, counts);
}

Floats popularityOutputs(Loss loss, const SparseMatrix& interactions) {
  const auto [likelihood, positiveWeight] = loss;
  Floats outputs;
  for (const int count : columnCounts(interactions)) {
    const float observed = positiveWeight * (static_cast<float>(count) + 0.5F);
    const float unobserved = static_cast<float>(interactions.rows - count) + 0.5F;
    if (likelihood == Likelihood::kGaussian) {
      outputs.push_back(observed / (observed + unobserved));
    } else {
      const bool isOdds = likelihood == Likelihood::kLogistic;
      outputs.push_back(std::log(isOdds ? observed / unobserved : observed));
    }
  }
  return outputs;
}

}  // namespace shelfwise::neural
