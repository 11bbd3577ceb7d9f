#pragma once

#include <cstdint>
#include <span>

#include "core/sparse_matrix.h"

namespace shelfwise::neural {

/// In the order of LIKELIHOODS in web/models/recommenders/methods/neural/options.ts.
enum class Likelihood : std::uint8_t { kMultinomial, kLogistic, kGaussian };

struct Loss {
  Likelihood likelihood;
  float positiveWeight;
};

/// How much each of a user's entries counts: log(1 + weight), scaled to a mean of 1. Equal weights
/// all give 1, and one song played a million times does not drown the rest. Weights are in units of
/// the log's usual one, so seconds and minutes give the same.
Floats confidences(SparseRow row);
SparseMatrix withConfidences(SparseMatrix interactions);

/// Returns one user's negative log-likelihood, and replaces the outputs z by its gradient. With c
/// the confidences in `observed`, and w = positiveWeight:
///   multinomial  −Σ c · log softmax(z)
///   logistic     Σ w·c · log(1 + e^−z) over the observed items, + Σ log(1 + e^z) over the rest
///   gaussian     ½ Σ w·c · (1 − z)² over the observed items, + ½ Σ z² over the rest
/// With `counts`, output j stands for counts[j] items in the sums. An observed one has a count
/// of 1.
float lossAndGradient(Loss loss, SparseRow observed, std::span<float> outputs,
                      std::span<const float> counts = {});

/// The best outputs that ignore the user, which is where the output bias starts.
Floats popularityOutputs(Loss loss, const SparseMatrix& interactions);

}  // namespace shelfwise::neural
