#include "recommenders/content/likeness.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/context.h"
#include "kernels/gemm.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

Floats sharesOf(SparseRow history) {
  Floats shares(history.values.begin(), history.values.end());
  scale(shares, 1 / sum(shares));
  return shares;
}

class TermLikeness final : public Recommender {
 public:
  explicit TermLikeness(SparseMatrix rows) : rows_(std::move(rows)), byTerm_(transposed(rows_)) {}

  int items() const override { return rows_.rows; }

  void score(const History& history, std::span<float> scores) const override {
    const Floats shares = sharesOf(history);
    Floats profile(rows_.columns);
    for (int at = 0; at < history.size(); ++at) {
      addScaled(profile, shares[at], rows_.row(history.indices[at]));
    }
    std::ranges::fill(scores, 0.0F);
    for (int term = 0; term < rows_.columns; ++term) {
      if (profile[term] > 0) addScaled(scores, profile[term], byTerm_.row(term));
    }
    for (float& score : scores) score = score == 0 ? kNoScore : score;
  }

  double scoringWork(double /*historyLength*/) const override {
    return 4.0 * (rows_.entries() + rows_.columns + items());
  }

  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    rowCosines(rows_, item, others, result);
  }

  Floats contributions(const History& history, int item) const override {
    Floats terms = sharesOf(history);
    Floats likeness(terms.size());
    cosines(item, history.indices, likeness);
    for (int at = 0; at < history.size(); ++at) terms[at] *= likeness[at];
    return terms;
  }

  Tensors tensors() const override { return {}; }

 private:
  SparseMatrix rows_;
  SparseMatrix byTerm_;
};

class VectorLikeness final : public Recommender {
 public:
  VectorLikeness(Matrix vectors, int power) : vectors_(std::move(vectors)), power_(power) {
    for (int item = 0; item < vectors_.rows; ++item)
      isEmpty_.push_back(norm(vectors_.row(item)) == 0);
  }

  int items() const override { return vectors_.rows; }

  void score(const History& history, std::span<float> scores) const override {
    const Floats shares = sharesOf(history);
    if (power_ == 1) {
      Floats profile(vectors_.columns);
      addRows(profile, {history.indices, shares}, vectors_);
      multiplyVector(scores, vectors_, profile);
    } else {
      sumPowers(selectRows(vectors_, history.indices), shares, scores);
    }
    const bool isBlank =
        std::ranges::all_of(history.indices, [&](int item) { return isEmpty_[item]; });
    for (int item = 0; item < items(); ++item) {
      if (isBlank || isEmpty_[item]) scores[item] = kNoScore;
    }
  }

  double scoringWork(double historyLength) const override {
    return (4 + (power_ == 1 ? 0 : historyLength)) * sizeOf(vectors_.values);
  }

  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    rowCosines(vectors_, item, others, result);
  }

  Floats contributions(const History& history, int item) const override {
    Floats terms = sharesOf(history);
    for (int at = 0; at < history.size(); ++at) {
      const float cosine = dot(vectors_.row(history.indices[at]), vectors_.row(item));
      terms[at] *= raised(splat(cosine))[0];
    }
    return terms;
  }

  Tensors tensors() const override { return {}; }

 private:
  /// An even power keeps the sign, so that an opposite never counts as a match.
  Float4 raised(Float4 cosines) const {
    const Float4 size = max4(cosines, -cosines);
    for (int step = 1; step < power_; ++step) cosines *= size;
    return cosines;
  }

  void sumPowers(const Matrix& read, const Floats& shares, std::span<float> scores) const {
    constexpr int kItemsAtOnce = 256;
    Matrix cosines(read.rows, kItemsAtOnce);
    for (int first = 0; first < items(); first += kItemsAtOnce) {
      const int count = std::min(kItemsAtOnce, items() - first);
      gemm(cosines.view().columnRange(0, count), read,
           transpose(vectors_.view().rowRange(first, first + count)));
      Floats totals(kItemsAtOnce);
      for (int at = 0; at < read.rows; ++at) {
        for (int i = 0; i < count; i += kLanes) {
          store(&totals[i], load(&totals[i]) + shares[at] * raised(load(&cosines(at, i))));
        }
      }
      std::copy_n(totals.begin(), count, scores.begin() + first);
    }
  }

  Matrix vectors_;
  int power_;
  std::vector<bool> isEmpty_;
};

}  // namespace

RecommenderPtr makeTermLikeness(const Content& content) {
  return std::make_shared<TermLikeness>(content.weigh(content.counts));
}

RecommenderPtr makeVectorLikeness(Matrix vectors, int power) {
  return std::make_shared<VectorLikeness>(std::move(vectors), power);
}

Matrix rootMixtures(const Mixtures& mixtures) {
  // The prior is left out: it would make all short items alike.
  Matrix roots = toDense(mixtures.loads);
  for (float& value : roots.values) value = std::sqrt(value);
  Floats usual = mixtures.prior;
  for (float& value : usual) value = std::sqrt(value);
  normalize(usual);
  // Not all of it, or an item that is just like the prior would be left with rounding errors.
  constexpr float kRemovedShare = 0.9F;
  for (int item = 0; item < roots.rows; ++item) {
    addScaled(roots.row(item), -kRemovedShare * dot(roots.row(item), usual), usual);
  }
  normalizeRows(roots);
  return roots;
}

SparseMatrix sharedTerms(const Content& content, const SparseMatrix& histories, int item) {
  const SparseRow history = histories.row(0);
  const SparseMatrix read = content.weigh(selectRows(content.counts, history.indices));
  const Floats shares = sharesOf(history);
  Floats profile(read.columns);
  for (int at = 0; at < read.rows; ++at) addScaled(profile, shares[at], read.row(at));
  SparseMatrix terms = content.weigh(selectRows(content.counts, {&item, 1}));
  for (int at = 0; at < terms.entries(); ++at) terms.values[at] *= profile[terms.indices[at]];
  return terms;
}

Floats meanMixture(const Content& content, const SparseMatrix& histories) {
  const SparseRow history = histories.row(0);
  const Floats shares = sharesOf(history);
  Floats mean(content.mixtures.prior.size());
  for (int at = 0; at < history.size(); ++at) {
    const SparseRow loads = content.mixtures.loads.row(history.indices[at]);
    if (const float total = sum(loads.values); total > 0)
      addScaled(mean, shares[at] / total, loads);
  }
  return mean;
}

}  // namespace shelfwise
