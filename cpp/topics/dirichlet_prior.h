#pragma once

#include <span>
#include <vector>

#include "core/context.h"
#include "topics/sampler.h"

namespace shelfwise {

/// How many of some counts exceed 0, 1, 2 and so on, which is all that the likelihood under a
/// Dirichlet prior depends on (Wallach, 2008).
class Exceedances {
 public:
  void add(int count);
  /// Σ log Γ(count + prior) − log Γ(prior).
  double logRising(double prior) const;
  /// Its derivative: Σ ψ(count + prior) − ψ(prior).
  double slope(double prior) const;

 private:
  template <class Term>
  double sum(Term term) const;

  /// How many counts are 1, 2, 3 and so on.
  Ints histogram_;
};

/// What the documents' counts say about α.
struct MixtureCounts {
  Exceedances lengths;
  std::vector<Exceedances> topics;
};

Task<MixtureCounts> countMixtures(Context& context, const GibbsSampler& sampler);

/// Minka's fixed point from `alpha`, under a weak gamma prior whose mode is `usual`.
Floats learnAlpha(const MixtureCounts& mixtures, std::span<const float> alpha, float usual);

/// The collapsed joint log p(w, z) over the number of tokens, or 0 if there are none.
Task<double> logLikelihoodPerToken(Context& context, const GibbsSampler& sampler,
                                   const MixtureCounts& mixtures);

}  // namespace shelfwise
