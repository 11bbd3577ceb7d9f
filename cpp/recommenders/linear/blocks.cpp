#include "recommenders/linear/blocks.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/top_k.h"
#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// A block grows to at most this many times an item's nearest.
constexpr int kMostGrowth = 3;

/// For each item, those that share a user with it and are most like it, nearest first.
Task<std::vector<Ints>> findNearest(Context& context, const SparseMatrix& x,
                                    const SparseMatrix& byItem, int count) {
  // Steck's damping: the covariance of two items over the product of their spreads to the power ¾.
  constexpr float kDamping = -0.375F;
  struct Item {
    float together = 0;
    float share = 0;
    float damping = 0;
  };
  // Two items in one long history say little of each other, and a regression finds the same.
  Floats weights(x.rows);
  double pairs = 0;
  for (int user = 0; user < x.rows; ++user) {
    const auto length = static_cast<float>(x.row(user).size());
    weights[user] = 1 / std::sqrt(length + 1);
    pairs += length * length;
  }
  const float total = sum(weights);
  std::vector<Item> blank(x.columns);
  for (int i = 0; i < x.columns; ++i) {
    for (const int user : byItem.row(i).indices) blank[i].share += weights[user] / total;
    blank[i].damping = std::pow(static_cast<float>(byItem.row(i).size() + 1), kDamping);
  }
  std::vector<std::vector<Item>> tallies(context.threads(), blank);
  std::vector<Ints> lists(context.threads(), Ints(x.columns + 1));
  std::vector<Ints> nearest(x.columns);
  const auto findLists = [&](int begin, int end, int thread) {
    Item* items = tallies[thread].data();
    int* met = lists[thread].data();
    Floats likeness;
    for (int item = begin; item < end; ++item) {
      int size = 0;
      for (const int user : byItem.row(item).indices) {
        const float weight = weights[user];
        for (const int other : x.row(user).indices) {
          met[size] = other;
          size += static_cast<int>(items[other].together == 0);
          items[other].together += weight;
        }
      }
      const float users = total * items[item].share;
      likeness.resize(size);
      for (int at = 0; at < size; ++at) {
        Item& other = items[met[at]];
        const float covariance = std::exchange(other.together, 0.0F) - users * other.share;
        likeness[at] = met[at] == item ? kNoScore : std::abs(covariance) * other.damping;
      }
      nearest[item] = topK(likeness, count);
      for (int& other : nearest[item]) other = met[other];
    }
  };
  co_await context.forRanges(x.columns, kScalarWork * (2 * pairs / x.columns + 20 * count),
                             findLists);
  co_return nearest;
}

/// XᵀX among some items, in a time that follows their own users.
class BlockGram {
 public:
  explicit BlockGram(int users) : runs_(users) {}

  /// It lasts until the next call.
  View among(const SparseMatrix& byItem, const Ints& members) {
    placeRuns(byItem, members);
    const int size = sizeOf(members);
    cells_.assign(cellCount(size, size), 0);
    const View gram{cells_.data(), size, size, size};
    for (int member = 0; member < size; ++member) {
      const SparseRow users = byItem.row(members[member]);
      float* row = &gram(member, 0);
      for (int at = 0; at < users.size(); ++at) {
        Run& run = runs_[users.indices[at]];
        const float value = users.values[at];
        entries_[run.end++] = {member, value};
        for (const Entry& other : std::span(&entries_[run.begin], run.end - run.begin))
          row[other.member] += value * other.value;
      }
    }
    for (const int user : users_) runs_[user] = {};
    constexpr int kBand = 16;
    for (int first = 0; first < size; first += kBand) {
      for (int i = first + 1; i < size; ++i) {
        for (int j = first; j < std::min(first + kBand, i); ++j) gram(j, i) = gram(i, j);
      }
    }
    return gram;
  }

 private:
  struct Entry {
    int member;
    float value;
  };
  /// The stretch of `entries_` with the members that one user has had so far.
  struct Run {
    int begin = 0;
    int end = 0;
  };

  void placeRuns(const SparseMatrix& byItem, const Ints& members) {
    int entries = 0;
    for (const int item : members) entries += byItem.row(item).size();
    entries_.resize(entries);
    users_.resize(entries + 1);
    int count = 0;
    for (const int item : members) {
      for (const int user : byItem.row(item).indices) {
        users_[count] = user;
        count += static_cast<int>(runs_[user].end++ == 0);
      }
    }
    users_.resize(count);
    int begin = 0;
    for (const int user : users_) begin += std::exchange(runs_[user], {begin, begin}).end;
  }

  std::vector<Run> runs_;
  std::vector<Entry> entries_;
  Ints users_;
  Floats cells_;
};

/// From the most popular on, an item that has no block starts one. A member is owned too where
/// most of its own nearest are there already, and brings in the rest.
Task<std::vector<Block>> planBlocks(Context& context, const SparseMatrix& x,
                                    const SparseMatrix& byItem, int count) {
  const std::vector<Ints> nearest = co_await findNearest(context, x, byItem, count);
  Floats users(x.columns);
  for (int i = 0; i < x.columns; ++i) users[i] = static_cast<float>(byItem.row(i).size());

  std::vector<Block> blocks;
  std::vector<bool> isOwned(x.columns);
  Ints blockOf(x.columns, -1);
  for (const int seed : topK(users, x.columns)) {
    if (isOwned[seed]) continue;
    const auto isOutside = [&](int item) { return blockOf[item] != seed; };
    Block block{{seed}, {}};
    auto& [members, owned] = block;
    blockOf[seed] = seed;
    double steps = 0;
    for (int next = 0; next < sizeOf(members); ++next) {
      const int item = members[next];
      if (isOwned[item]) continue;
      const auto joiners = std::ranges::count_if(nearest[item], isOutside);
      steps += sizeOf(nearest[item]);
      const bool fits = 2 * joiners <= count && sizeOf(members) + joiners <= kMostGrowth * count;
      if (item != seed && !fits) continue;
      for (const int other : nearest[item]) {
        if (std::exchange(blockOf[other], seed) != seed) members.push_back(other);
      }
      owned.push_back(item);
      isOwned[item] = true;
    }
    std::ranges::sort(members);
    for (int& item : owned)
      item = static_cast<int>(std::ranges::lower_bound(members, item) - members.begin());
    co_await context.spend(kScalarWork * (steps + 20 * sizeOf(members)));
    blocks.push_back(std::move(block));
  }
  co_return blocks;
}

}  // namespace

Task<> solveInBlocks(Context& context, const SparseMatrix& x, const SparseMatrix& byItem,
                     int nearest, FunctionRef<double(const Block&)> workOf,
                     FunctionRef<void(const Block&, View gram)> solve) {
  // The plan is about a quarter of the work.
  const int planned = x.columns / 3;
  int solved = 0;
  context.report("solving", 0, planned + x.columns);
  const std::vector<Block> blocks = co_await planBlocks(context, x, byItem, nearest);
  const auto wholeWork = [&](const Block& block) {
    double entries = 0;
    for (const int item : block.members) entries += byItem.row(item).size();
    // A user's pairs: about the square of the mean user's members, and heavy users double that.
    const double pairs = entries * (8 + 2 * entries / byItem.columns);
    return workOf(block) + kScalarWork * (pairs + sizeOf(block.members) * sizeOf(block.members));
  };
  std::vector<BlockGram> grams(context.threads(), BlockGram(byItem.columns));
  // The first blocks, of popular items, are far more work than the last.
  for (int first = 0, last = 0; first < sizeOf(blocks); first = last) {
    double work = 0;
    while (last < sizeOf(blocks) && (work < kStepWork || last - first < 4 * context.threads())) {
      solved += sizeOf(blocks[last].owned);
      work += wholeWork(blocks[last++]);
    }
    context.parallel(last - first, [&](int piece, int thread) {
      const Block& block = blocks[first + piece];
      solve(block, grams[thread].among(byItem, block.members));
    });
    context.report("solving", planned + solved, planned + x.columns);
    co_await context.spend(work);
  }
}

}  // namespace shelfwise
