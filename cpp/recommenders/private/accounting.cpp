#include "recommenders/private/accounting.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace shelfwise {
namespace {

double normalCdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

}  // namespace

double gaussianDelta(double mu, double epsilon) {
  return normalCdf(mu / 2 - epsilon / mu) - std::exp(epsilon) * normalCdf(-mu / 2 - epsilon / mu);
}

double gaussianMu(double epsilon, double delta) {
  // A smaller ε is a stronger promise, and keeps e^ε in range.
  epsilon = std::min(epsilon, 100.0);
  // It covers rounding here, and the discrete noise's distance from the continuous (noise.h).
  constexpr double kMargin = 1 - 1e-6;
  double safe = 0;
  double unsafe = 64;
  for (int step = 0; step < 100; ++step) {
    const double mu = (safe + unsafe) / 2;
    (gaussianDelta(mu, epsilon) <= kMargin * delta ? safe : unsafe) = mu;
  }
  return safe;
}

}  // namespace shelfwise
