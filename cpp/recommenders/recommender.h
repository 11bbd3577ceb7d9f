#pragma once

#include <memory>
#include <span>

#include "kernels/top_k.h"
#include "recommenders/log.h"

namespace shelfwise {

/// What a method supplies. Filters, dislikes, diversity and ranking are in ranking.h. Threads call
/// these functions at the same time.
class Recommender : public Model {
 public:
  virtual int items() const = 0;

  /// Writes a score for every item, or kNoScore where it has nothing to go on; those items follow
  /// the others by popularity. `history` may be empty.
  virtual void score(const History& history, std::span<float> scores) const = 0;

  /// Scores histories first … first + scores.rows − 1. An override must give each history the same
  /// bits whatever else is in the batch.
  virtual void scoreBatch(const Log& histories, int first, View scores) const;

  /// As `score`, but only the candidates' scores are read. For a method that pays by the item.
  virtual void scoreAmong(const History& history, std::span<const int> /*candidates*/,
                          std::span<float> scores) const {
    score(history, scores);
  }

  /// For a model that weighs two sides: writes a row of scores for each of `weights`, in place of
  /// its own weight, and scores the sides only once. Any other model writes the same in every row.
  virtual void scoreByWeight(const History& history, std::span<const float> weights,
                             View scores) const;

  /// The work (see context.h) of scoring one history of the given length.
  virtual double scoringWork(double historyLength) const = 0;

  /// Writes the cosine of `item` to each of `others`, and 0 where either has no vector.
  virtual void cosines(int item, std::span<const int> others, std::span<float> result) const = 0;

  /// Writes how much of its content `item` shares with each of `others`, from 0 to 1. A method that
  /// reads none leaves `result` as it is.
  virtual void overlaps(int /*item*/, std::span<const int> /*others*/,
                        std::span<float> /*result*/) const {}

  /// Writes how near each item is to a set of them, for a method that can do so much faster than it
  /// can `score` a long history. Others return false.
  virtual bool affinity(SparseRow /*set*/, std::span<float> /*result*/) const { return false; }

  /// Each history entry's share of the score of `item`. A linear model gives the exact terms of its
  /// sum. Others give nothing, and the share is then what the score loses without the entry.
  virtual Floats contributions(const History& /*history*/, int /*item*/) const { return {}; }
};

using RecommenderPtr = std::shared_ptr<Recommender>;

/// `Recommender::cosines` for items that are the rows of a matrix.
void rowCosines(ConstView vectors, int item, std::span<const int> others, std::span<float> result);
void rowCosines(const SparseMatrix& vectors, int item, std::span<const int> others,
                std::span<float> result);

}  // namespace shelfwise
