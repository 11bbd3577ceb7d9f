#pragma once

namespace shelfwise {

/// The least δ for which adding Gaussian noise is (ε, δ)-private, where μ is the sensitivity over
/// the noise's standard deviation (Balle and Wang, 2018):
///
///     δ = Φ(μ/2 − ε/μ) − e^ε · Φ(−μ/2 − ε/μ)
double gaussianDelta(double mu, double epsilon);

/// Just under the largest μ that is (ε, δ)-private. Several releases, even where each is chosen
/// from the last, compose exactly as one with μ² = Σ μᵢ² (Dong, Roth and Su, 2022).
double gaussianMu(double epsilon, double delta);

}  // namespace shelfwise
