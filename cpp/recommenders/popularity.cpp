#include "recommenders/popularity.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace shelfwise {
namespace {

class Popularity final : public Recommender {
 public:
  explicit Popularity(Ints users) : users_(std::move(users)) {}

  int items() const override { return sizeOf(users_); }
  void score(const History& /*history*/, std::span<float> scores) const override {
    std::ranges::copy(users_, scores.begin());
  }
  double scoringWork(double /*historyLength*/) const override { return 4.0 * items(); }
  void cosines(int /*item*/, std::span<const int> /*others*/,
               std::span<float> result) const override {
    std::ranges::fill(result, 0.0F);
  }
  Floats contributions(const History& history, int /*item*/) const override {
    return Floats(history.indices.size());
  }
  Tensors tensors() const override {
    Tensors tensors;
    tensors.put("users", users_);
    return tensors;
  }

 private:
  Ints users_;
};

}  // namespace

RecommenderPtr makePopularity(const Log& log) {
  return std::make_shared<Popularity>(columnCounts(log.sets));
}

RecommenderPtr loadPopularity(const Tensors& tensors) {
  return std::make_shared<Popularity>(tensors.ints("users", 0, std::numeric_limits<int>::max()));
}

}  // namespace shelfwise
