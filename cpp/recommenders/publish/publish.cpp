#include "recommenders/publish/publish.h"

#include <optional>
#include <utility>

#include "kernels/vector.h"
#include "recommenders/publish/low_rank.h"
#include "recommenders/publish/probe.h"

namespace shelfwise {
namespace {

/// Cosines are kept to 2%, since callers cut lists off by them, and weights to 9%.
constexpr int kCosineStride = 1;
constexpr int kWeightStride = 4;
constexpr int kMostSimilar = 24;
constexpr int kMostNext = 100;
/// Past this many items, cosines are taken only to the leaders of an item's row.
constexpr int kMostCompared = 1000;
constexpr int kLeaders = 128;
/// These bound the memory of the fit, and a query's dense work.
constexpr int kLargestCore = 2048;
constexpr int kLeastRank = 12;
constexpr int kMostRank = 96;
constexpr double kRankShare = 0.6;
constexpr int kSample = 256;
constexpr int kBiasBits = 10;

/// The bits for each part. What one leaves unused goes to the next.
struct Plan {
  double similar = 0;
  double next = 0;
  double sets = 0;
};

Plan planFor(const PublishOptions& options) {
  // In entries an item. Order comes first, since a model has it only where it wins.
  constexpr double kFirstNext = 14;
  constexpr double kLeastSets = 6;
  constexpr double kSimilarShare = 0.22;
  const int items = sizeOf(options.items);
  const double bits = 8.0 * (options.maxBytes - options.maxBytes % 4);
  if (!options.hasLog) return {bits, 0, 0};
  const double unit = items * Table::entryBits(items);
  const double similar = std::min(kSimilarShare * bits, 1.5 * kMostSimilar * unit);
  const double rest = bits - similar;
  if (!options.hasOrder) return {similar, 0, rest};
  const double sets = 0.6 * (rest - kFirstNext * unit);
  if (!options.hasTwoModels || sets < kLeastSets * unit) return {similar, rest, 0};
  return {similar, rest - sets, sets};
}

/// Each item's users beside the mean, to a power. An item with none keeps a part.
Floats usesToThe(const Floats& users, float exponent) {
  const float mean = std::max(sum(users) / static_cast<float>(users.size()), 1e-6F);
  Floats result;
  for (const float count : users) result.push_back(std::pow(0.1F + count / mean, exponent));
  return result;
}

/// Items as they come up in histories, in random order.
Ints sampleItems(const Context& context, const Floats& users) {
  Random random = context.random(0x9B1);
  Floats keys = usesToThe(users, 1);
  for (float& key : keys) key = std::log(1 - random.uniform()) / key;
  Ints sample = topK(keys, std::min(kSample, (sizeOf(users) + 1) / 2));
  random.shuffle(sample);
  return sample;
}

class Publisher {
 public:
  Publisher(Context& context, const PublishOptions& options)
      : context_(context),
        options_(options),
        plan_(planFor(options)),
        all_(sequence(sizeOf(options.items))),
        sample_(sampleItems(context, options.users)),
        rarities_(usesToThe(options.users, -0.5F)),
        similar_(usesToThe(options.users, 0.25F), plan_.similar,
                 std::clamp(static_cast<int>(std::sqrt(sizeOf(all_))), kMostSimilar,
                            options.hasLog ? kMostSimilar : 64),
                 kCosineStride, false) {}

  Task<ServingForm> run(Probe& sets, const Probe& ordered) {
    if (plan_.sets > 0) co_await findSets(sets);
    if (plan_.next > 0) co_await findNext(ordered);
    if (!options_.hasLog) co_await findSimilar(sets);

    double limit = static_cast<double>(writer_.bits) + plan_.similar;
    const auto room = [&] { return limit - static_cast<double>(writer_.bits); };
    form_.similar = similar_.write(writer_, room());
    limit += plan_.next;
    if (next_) form_.next = next_->write(writer_, room());
    limit += plan_.sets;
    if (sets_) form_.sets = sets_->write(writer_, room());
    form_.words = std::move(writer_.words);
    co_return std::move(form_);
  }

 private:
  int size() const { return sizeOf(all_); }
  double entriesPerItem(double bits) const { return bits / size() / Table::entryBits(size()); }
  double cosineWork() const { return 1024.0 * std::min(size(), kMostCompared); }

  /// `row` is the item's scores, if they are at hand.
  void compare(const Probe& probe, int item, std::span<const float> row) {
    Ints others;
    if (size() > kMostCompared && !row.empty()) {
      // Scores favour popular items, and cosines do not.
      Floats lifts(row.begin(), row.end());
      others = topK(lifts, kLeaders);
      for (int other = 0; other < size(); ++other) lifts[other] *= rarities_[other];
      for (const int other : others) lifts[other] = kNoScore;
      for (const int other : topK(lifts, 2 * kLeaders)) others.push_back(other);
      std::ranges::sort(others);
    } else {
      others = all_;
    }
    Floats cosines = probe.cosines(item, others);
    for (int at = 0; at < sizeOf(others); ++at) {
      if (others[at] == item || !std::isfinite(cosines[at])) cosines[at] = 0;
    }
    similar_.setRow(item, cosines, cosines, others);
  }

  Task<> findSimilar(const Probe& probe) {
    constexpr int kItemsPerReport = 512;
    int start = 0;
    const auto compareRange = [&](int begin, int end, int /*thread*/) {
      for (int item = start + begin; item < start + end; ++item) compare(probe, item, {});
    };
    for (; start < size(); start += kItemsPerReport) {
      context_.report("publishing", start, size());
      co_await context_.forRanges(std::min(kItemsPerReport, size() - start), 512.0 * size(),
                                  compareRange);
    }
    context_.report("publishing", size(), size());
  }

  /// An item's weight to itself serves only `includeHistory`, so a short row does without.
  void dropOwnIfTight(int item, std::span<float> row, double bits) const {
    if (entriesPerItem(bits) < 24) row[item] = 0;
  }

  Task<> findNext(const Probe& probe) {
    form_.decay = co_await probe.findDecay(context_, sample_);
    next_.emplace(usesToThe(options_.users, 0.4F), plan_.next + plan_.similar / 4, kMostNext,
                  kWeightStride, false);
    const auto keep = [&](int item, std::span<float> row) {
      if (!sets_) compare(probe, item, row);
      dropOwnIfTight(item, row, plan_.next);
      // A weight that is left out counts 0, so those that stay are measured from the level of the
      // rest.
      const double length = std::min<double>(entriesPerItem(plan_.next) + 1, kMostNext);
      const Ints best = topK(row, 4 * static_cast<int>(length));
      const float floor = 0.8F * std::max(row[best.back()], 0.0F);
      for (float& value : row) value -= floor;
      next_->setRow(item, row, row);
    };
    co_await probe.forRows(context_, all_, sets_ ? 0 : cosineWork(), keep, "ordering");
  }

  void writeBias(const Probe& probe) {
    constexpr int kLargest = (1 << kBiasBits) - 1;
    Floats known = probe.bias;
    std::erase(known, 0.0F);
    const auto [least, most] = std::ranges::minmax(known);
    const int level = std::max(levelOf(1.05F * (most - least) / kLargest), 1);
    writer_.write(level, kLevelBits);
    for (const float value : probe.bias) {
      const float units = std::min<float>(1.5F + (value - least) / sizeAt(level), kLargest);
      writer_.write(value == 0 ? 0 : static_cast<int>(units), kBiasBits);
    }
    form_.biasGrowth = probe.biasGrowth;
  }

  /// Its room goes by the share of all uses that its items have.
  Task<LowRank> fitLowRank(const Probe& probe, const Floats& weights) const {
    const Floats uses = usesToThe(options_.users, 1);
    Ints core = topK(uses, kLargestCore);
    std::ranges::sort(core);
    double covered = 0;
    for (const int item : core) covered += uses[item];
    const double bitsEach = kRankShare * covered / sum(uses) * plan_.sets / sizeOf(core);
    const int rank = static_cast<int>(std::min<double>(
        (bitsEach - 2 * kLevelBits) / LowRank::kValueBits, std::min(kMostRank, size() / 4)));
    if (rank < kLeastRank) co_return LowRank();
    co_return co_await LowRank::fit(context_, probe, core, weights, rank);
  }

  Task<> findSets(Probe& probe) {
    if (entriesPerItem(plan_.sets) > 4) co_await probe.findBias(context_, sample_);
    if (!probe.bias.empty()) writeBias(probe);

    const bool isWhole = size() <= Table::kLongestRow && entriesPerItem(plan_.sets) > 2 * size();
    const Floats weights = usesToThe(options_.users, 0.2F);
    LowRank lowRank;
    if (!isWhole) lowRank = co_await fitLowRank(probe, weights);
    plan_.sets -= static_cast<double>(writer_.bits) + lowRank.bits();

    sets_.emplace(usesToThe(options_.users, isWhole ? 0 : 0.5F), plan_.sets + plan_.similar / 4,
                  Table::kLongestRow, isWhole ? 1 : kWeightStride, isWhole || lowRank.rank() > 0);
    const auto keep = [&](int item, std::span<float> row) {
      compare(probe, item, row);
      lowRank.subtract(item, row);
      dropOwnIfTight(item, row, plan_.sets);
      Floats merits(row.begin(), row.end());
      for (int other = 0; other < size() && (isWhole || lowRank.covers(item)); ++other) {
        if (isWhole || lowRank.covers(other)) merits[other] = std::abs(row[other]);
        merits[other] *= weights[other];
      }
      sets_->setRow(item, row, merits);
    };
    co_await probe.forRows(context_, all_, cosineWork() + 2.0 * kLargestCore * lowRank.rank(), keep,
                           "publishing");
    lowRank.write(writer_);
    form_.rank = lowRank.rank();
  }

  Context& context_;
  const PublishOptions& options_;
  Plan plan_;
  Ints all_;
  Ints sample_;
  Floats rarities_;
  Table similar_;
  std::optional<Table> next_;
  std::optional<Table> sets_;
  BitWriter writer_;
  ServingForm form_;
};

}  // namespace

Task<ServingForm> publish(Context& context, const Recommender& sets, const Recommender& ordered,
                          const PublishOptions& options) {
  if (options.items.empty() || options.maxBytes < 4) co_return ServingForm();
  Probe bySets(sets, options.items, false);
  const Probe byOrder(ordered, options.items, true);
  Publisher publisher(context, options);
  co_return co_await publisher.run(bySets, byOrder);
}

}  // namespace shelfwise
