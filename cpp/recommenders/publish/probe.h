#pragma once

#include "core/context.h"
#include "recommenders/recommender.h"

namespace shelfwise {

/// Learns what any model does by asking it. An item's *row* is the scores for a history of that
/// item alone, less `bias`, and 0 where there is no score. Items are numbered by their place in
/// `items`, which are those that are published.
class Probe {
 public:
  using RowFunction = FunctionRef<void(int item, std::span<float> row)>;

  Probe(const Recommender& model, const Ints& items, bool isOrdered)
      : model_(model), items_(items), isOrdered_(isOrdered) {}

  int size() const { return sizeOf(items_); }

  /// Hands over the row of each of `sources`, on all threads. `work` is that of one `use`.
  Task<> forRows(Context& context, const Ints& sources, double work, RowFunction use,
                 const char* phase = nullptr) const;

  /// A model that normalises its history, or has a bias, is not the sum of its rows: what they have
  /// in common counts n^biasGrowth times in a history of n items, and not n times. This measures
  /// the growth on histories drawn from `sample`, and sets both members if it is clearly below 1.
  Task<> findBias(Context& context, Ints sample);

  /// The d for which an event with k later ones counts (1 + k)^−d, as measured on `sample`.
  Task<float> findDecay(Context& context, const Ints& sample) const;

  Floats cosines(int item, const Ints& others) const;

  /// The mean of the scores for one item, or 0 for an item that never has a score.
  Floats bias;
  float biasGrowth = 1;

 private:
  /// Histories of `length` items each, cut from `items` in turn.
  Log historiesOf(const Ints& items, int length) const;
  /// Takes the published items' scores. False if there is none.
  bool narrow(std::span<const float> scores, std::span<float> row) const;

  const Recommender& model_;
  const Ints& items_;
  bool isOrdered_;
};

}  // namespace shelfwise
