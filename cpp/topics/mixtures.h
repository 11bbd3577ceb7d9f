#pragma once

#include <span>
#include <vector>

#include "core/sparse_matrix.h"
#include "core/tensors.h"

namespace shelfwise {

/// Indices with their weights, largest first.
struct Ranked {
  Ints indices;
  Floats weights;

  SHELFWISE_FIELDS(indices, weights)
};

/// The `count` largest of the scores.
Ranked rankScores(std::span<const float> scores, int count);

/// Documents' topic mixtures, θ[d] ∝ loads[d] + prior, in the memory of the sparse loads.
struct Mixtures : Model {
  SparseMatrix loads;
  Floats prior;

  Mixtures() = default;
  Mixtures(SparseMatrix documentLoads, Floats topicPrior);
  static Mixtures load(const Tensors& tensors, int documents, int topics);
  Tensors tensors() const override;

  void write(int document, std::span<float> mixture) const;
  Matrix dense() const;
  /// Each document's largest topic, or −1 if it has no loads.
  Ints strongest() const;
  /// The mean mixture of the documents that have loads.
  Floats shares() const;
  /// The same for each bin, which is zeros if it has none. A document's bin may be −1.
  Matrix sharesByBin(const Ints& binOfDocument, int bins) const;
  /// For each topic, the documents that have the most of it.
  std::vector<Ranked> typical(int count) const;
  /// The documents nearest to a mixture by Σ √(θ·θ′), which is the cosine of the square roots.
  Ranked nearest(const Floats& mixture, int count) const;
};

}  // namespace shelfwise
