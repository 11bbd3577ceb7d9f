#include "recommenders/sequence/next_item.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "factorization/truncated_svd.h"
#include "kernels/tf_idf.h"
#include "kernels/vector.h"
#include "recommenders/linear/item_weights.h"
#include "recommenders/sequence/transitions.h"

namespace shelfwise {
namespace {

/// The factors are drawn from this many transitions of each item, however few are kept.
constexpr int kLeastFactorNeighbors = 100;
/// The unit of W is the mean of this many of a row's largest weights, over the rows by their uses.
constexpr int kLeadingWeights = 10;
/// What follows directly fades faster than a taste does.
constexpr float kDirectDecay = 1.5F;
constexpr float kMostSetting = 1e4F;

struct Weights {
  SparseMatrix direct;
  /// Unit rows, or zero.
  Matrix sources;
  /// Rows of length n^0.15, or zero.
  Matrix targets;
};

class NextItem final : public Recommender {
 public:
  NextItem(std::shared_ptr<const Weights> weights, float ageDecay, float factorWeight)
      : weights_(std::move(weights)), ageDecay_(ageDecay), factorWeight_(factorWeight) {
    for (int item = 0; item < items() && weights_->targets.columns > 0; ++item) {
      if (norm(weights_->targets.row(item)) == 0) blanks_.push_back(item);
    }
  }

  const std::shared_ptr<const Weights>& weights() const { return weights_; }
  int items() const override { return weights_->direct.rows; }

  void score(const History& history, std::span<float> scores) const override {
    scoreAll({&history, 1}, {scores.data(), 1, items(), items()});
  }

  void scoreBatch(const Log& histories, int first, View scores) const override {
    std::vector<History> batch(scores.rows);
    for (int i = 0; i < scores.rows; ++i) batch[i] = histories.row(first + i);
    scoreAll(batch, scores);
  }

  double scoringWork(double historyLength) const override {
    const double perEntry =
        8.0 * weights_->direct.entries() / std::max(items(), 1) + 4 * weights_->sources.columns;
    return 4.0 * items() + historyLength * perEntry + 1.5 * sizeOf(weights_->targets.values);
  }

  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    if (weights_->sources.columns == 0) return rowCosines(weights_->direct, item, others, result);
    rowCosines(weights_->sources, item, others, result);
  }

  Floats contributions(const History& history, int item) const override {
    Floats terms = sharesOf(history, kDirectDecay * ageDecay_);
    const Floats tastes = sharesOf(history, ageDecay_);
    for (int at = 0; at < history.size(); ++at) {
      const int source = history.indices[at];
      terms[at] = terms[at] * valueAt(weights_->direct.row(source), item) +
                  tastes[at] * factorWeight_ *
                      dot(weights_->sources.row(source), weights_->targets.row(item));
    }
    return terms;
  }

  Tensors tensors() const override {
    Tensors tensors;
    tensors.put("weights", weights_->direct);
    tensors.put("sources", weights_->sources);
    tensors.put("targets", weights_->targets);
    tensors.put("ageDecay", ageDecay_);
    tensors.put("factorWeight", factorWeight_);
    return tensors;
  }

 private:
  /// c · (1 + later events)^−decay for each item of the set, summed over its events.
  static Floats sharesOf(const History& history, float decay) {
    const Confidence confidence;
    if (history.events.empty()) return confidence(history.values);
    Floats shares(history.size());
    const SparseRow events = history.events;
    for (int at = 0; at < events.size(); ++at) {
      const auto place = std::ranges::lower_bound(history.indices, events.indices[at]);
      shares[place - history.indices.begin()] +=
          confidence(events.values[at]) * std::pow(static_cast<float>(events.size() - at), -decay);
    }
    return shares;
  }

  void scoreAll(std::span<const History> histories, View scores) const {
    // A block of items stays in the cache while all the histories pass over it.
    constexpr int kBlockItems = 64;
    Matrix tastes(scores.rows, weights_->sources.columns);
    for (int i = 0; i < scores.rows; ++i) {
      addRows(tastes.row(i), {histories[i].indices, sharesOf(histories[i], ageDecay_)},
              weights_->sources);
    }
    scale(tastes.values, factorWeight_);
    for (int first = 0; first < items(); first += kBlockItems) {
      const int last = std::min(first + kBlockItems, items());
      for (int i = 0; i < scores.rows; ++i) {
        multiplyVector(scores.columnRange(first, last).row(i),
                       weights_->targets.view().rowRange(first, last), tastes.row(i));
      }
    }
    for (int i = 0; i < scores.rows; ++i) {
      const auto row = scores.row(i);
      const Floats shares = sharesOf(histories[i], kDirectDecay * ageDecay_);
      for (int at = 0; at < histories[i].size(); ++at) {
        addScaled(row, shares[at], weights_->direct.row(histories[i].indices[at]));
      }
      const auto clearIfZero = [](float& score) { score = score == 0 ? kNoScore : score; };
      if (norm(tastes.row(i)) == 0) std::ranges::for_each(row, clearIfZero);
      for (const int item : blanks_) clearIfZero(row[item]);
    }
  }

  std::shared_ptr<const Weights> weights_;
  float ageDecay_;
  float factorWeight_;
  /// The items that have no vector.
  Ints blanks_;
};

SparseMatrix directWeights(const Transitions& transitions, int neighbors) {
  const SparseMatrix& all = transitions.weights;
  RowCollector rows(all.rows, all.columns);
  double leading = 0;
  double uses = 0;
  Floats values;
  for (int item = 0; item < all.rows; ++item) {
    const SparseRow row = all.row(item);
    if (row.empty()) continue;
    values.assign(row.values.begin(), row.values.end());
    scale(values, 1 / std::sqrt(transitions.uses[item]));
    for (const int at : topK(values, kLeadingWeights))
      leading += transitions.uses[item] * values[at];
    uses += transitions.uses[item];
    rows.keepLargest(item, neighbors, values, row.indices);
  }
  SparseMatrix weights = rows.join();
  if (leading > 0) scale(weights.values, static_cast<float>(kLeadingWeights * uses / leading));
  return weights;
}

Floats powers(Floats values, float exponent) {
  for (float& value : values) value = std::pow(value, exponent);
  return values;
}

/// Unit tf-idf rows, with common terms damped again so that they do not take the leading
/// directions.
SparseMatrix termFeatures(const SparseMatrix& terms) {
  SparseMatrix features = tfIdf(terms, inverseDocumentFrequencies(terms));
  const Ints holders = columnCounts(terms);
  const Floats dampings = powers({holders.begin(), holders.end()}, -0.35F);
  for (int at = 0; at < features.entries(); ++at)
    features.values[at] *= dampings[features.indices[at]];
  return features;
}

SparseMatrix jointMatrix(Transitions transitions, const NextItemOptions& options) {
  SparseMatrix& moves = transitions.weights;
  const int items = moves.rows;
  const Floats byRow = powers(transitions.uses, -0.3F);
  const Floats byColumn = powers(transitions.uses, -0.2F);
  for (int item = 0; item < items; ++item) scale(moves.rowValues(item), byRow[item]);
  for (int at = 0; at < moves.entries(); ++at) moves.values[at] *= byColumn[moves.indices[at]];
  normalize(moves.values);
  if (options.terms.columns == 0 || options.contentWeight == 0) return std::move(moves);

  require(options.terms.rows == items, "each item has a row of terms");
  SparseMatrix features = termFeatures(options.terms);
  normalize(features.values);
  scale(features.values, options.contentWeight);
  SparseMatrix joint(items + features.columns);
  for (int item = 0; item < items; ++item) {
    const SparseRow own = moves.row(item);
    const SparseRow terms = features.row(item);
    for (int at = 0; at < own.size(); ++at) joint.append(own.indices[at], own.values[at]);
    for (int at = 0; at < terms.size(); ++at)
      joint.append(items + terms.indices[at], terms.values[at]);
    joint.endRow();
  }
  const SparseMatrix byTerm = transposed(features);
  for (int term = 0; term < byTerm.rows; ++term) joint.appendRow(byTerm.row(term));
  return joint;
}

/// Gives each row unit length, of whose square the leading columns have a fixed share.
void toUnitRows(Matrix& vectors) {
  constexpr float kCoarseShare = 1.0F / 3;
  // A part that is all rounding error must not be blown up into a direction.
  constexpr float kNegligible = 1e-6F;
  const auto scaleTo = [](std::span<float> part, float share) {
    scale(part, normalize(part) < kNegligible ? 0 : std::sqrt(share));
  };
  // A few directions tell too little on their own.
  const int coarse = vectors.columns >= 32 ? vectors.columns / 4 : 0;
  for (int item = 0; item < vectors.rows; ++item) {
    scaleTo(vectors.row(item).first(coarse), kCoarseShare);
    scaleTo(vectors.row(item).subspan(coarse), coarse > 0 ? 1 - kCoarseShare : 1);
  }
}

}  // namespace

Task<RecommenderPtr> trainNextItem(Context& context, const Log& log,
                                   const NextItemOptions& options) {
  const int items = log.sets.columns;
  context.report("counting", 0, 1);
  const int counted = std::max(options.neighbors, options.factors > 0 ? kLeastFactorNeighbors : 0);
  Transitions transitions = co_await countTransitions(
      context, log, {options.distanceDecay, options.backwardWeight, counted});
  auto weights = std::make_shared<Weights>(
      Weights{directWeights(transitions, options.neighbors), Matrix(items, 0), Matrix(items, 0)});
  context.report("counting", 1, 1);

  if (options.factors > 0) {
    const Floats lengths = powers(transitions.uses, 0.15F);
    const SparseMatrix joint = jointMatrix(std::move(transitions), options);
    const TruncatedSvd svd = co_await truncatedSvd(context, joint, options.factors, "factorising");
    weights->sources = selectRows(svd.documents, sequence(items));
    weights->targets = selectRows(svd.terms, sequence(items));
    for (int item = 0; item < items; ++item) {
      for (int k = 0; k < sizeOf(svd.values); ++k) {
        if (svd.values[k] > 0) weights->sources(item, k) /= svd.values[k];
      }
    }
    toUnitRows(weights->sources);
    toUnitRows(weights->targets);
    for (int item = 0; item < items; ++item) scale(weights->targets.row(item), lengths[item]);
  }
  co_return std::make_shared<NextItem>(std::move(weights), options.ageDecay, options.factorWeight);
}

RecommenderPtr loadNextItem(const Tensors& tensors) {
  auto weights = std::make_shared<Weights>();
  weights->direct = tensors.sparse("weights");
  const int items = weights->direct.rows;
  requireIntact(weights->direct.columns == items, "a square matrix of weights");
  weights->sources = tensors.matrix("sources", items);
  weights->targets = tensors.matrix("targets", items, weights->sources.columns);
  requireIntact(weights->sources.columns <= kLargestRank, "a usual number of factors");
  return std::make_shared<NextItem>(std::move(weights), tensors.number("ageDecay", 0, kMostSetting),
                                    tensors.number("factorWeight", 0, kMostSetting));
}

RecommenderPtr reweighNextItem(const Recommender& model, float ageDecay, float factorWeight) {
  return std::make_shared<NextItem>(dynamic_cast<const NextItem&>(model).weights(), ageDecay,
                                    factorWeight);
}

}  // namespace shelfwise
