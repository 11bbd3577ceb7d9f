#include "recommenders/content/compression.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/context.h"
#include "kernels/vector.h"
#include "recommenders/content/lz78.h"

namespace shelfwise {
namespace {

class Compressor final : public ContentBased {
 public:
  Compressor(IndexPtr index, Compression method)
      : ContentBased(std::move(index)), method_(method) {}

  void score(const History& history, std::span<float> scores) const override {
    scoreAmong(history, sequence(items()), scores);
  }

  void scoreAmong(const History& history, std::span<const int> candidates,
                  std::span<float> scores) const override {
    for (const int item : candidates) scores[item] = kNoScore;
    for (const Ints& group : groupsOf(history)) {
      std::vector<std::span<const int>> texts;
      for (const int item : group) texts.push_back(indexed().textOf(item));
      const Lz78Dictionary dictionary(texts);
      const Floats factors = factorsFor(group, candidates);
      for (int at = 0; at < sizeOf(candidates); ++at) {
        const auto text = indexed().textOf(candidates[at]);
        if (text.empty()) continue;
        const float saving = factors[at] == 0 ? 0 : -std::log(dictionary.ratio(text));
        scores[candidates[at]] = std::max(scores[candidates[at]], factors[at] * saving);
      }
    }
  }

  double scoringWork(double historyLength) const override {
    const bool hasOne = method_ == Compression::kPrdcud || method_ == Compression::kCombined;
    return 4 * kScalarWork * sizeOf(index().content->texts.terms) * (hasOne ? 1 : historyLength);
  }

 private:
  std::shared_ptr<ContentBased> copy() const override {
    return std::make_shared<Compressor>(*this);
  }

  Floats rootOf(int item) const { return index().topics.direction(indexed().loadsOf(item)); }

  /// log(N / df).
  float rarity(int term) const {
    const int uses = std::max(index().terms.postings(term).size(), 1);
    return std::log(static_cast<float>(std::max(index().terms.documents(), 1)) /
                    static_cast<float>(uses));
  }

  /// The viewed documents that share each dictionary.
  std::vector<Ints> groupsOf(SparseRow history) const {
    std::map<int, Ints> byKey;
    for (const int item : history.indices) {
      int key = method_ == Compression::kPrdc ? item : 0;
      if (method_ == Compression::kByTopic) key = topK(rootOf(item), 1).at(0);
      if (!indexed().textOf(item).empty()) byKey[key].push_back(item);
    }
    std::vector<Ints> groups;
    groups.reserve(byKey.size());
    for (auto& [key, group] : byKey) groups.push_back(std::move(group));
    return groups;
  }

  /// What multiplies each candidate's saving.
  Floats factorsFor(const Ints& group, std::span<const int> candidates) const {
    if (method_ == Compression::kCombined) return termCosines(group, candidates);
    Floats factors(candidates.size(), 1);
    if (method_ != Compression::kByTopic) return factors;
    Floats centre(index().content->mixtures.prior.size());
    for (const int item : group) addScaled(centre, 1, rootOf(item));
    normalize(centre);
    for (int at = 0; at < sizeOf(candidates); ++at) {
      const float cosine = dot(centre, rootOf(candidates[at]));
      factors[at] = cosine * cosine * cosine;
    }
    return factors;
  }

  Floats termCosines(const Ints& group, std::span<const int> candidates) const {
    Floats joined(index().content->counts.columns);
    for (const int item : group) addScaled(joined, 1, indexed().countsOf(item));
    for (int term = 0; term < sizeOf(joined); ++term) {
      if (joined[term] > 0) joined[term] = std::log1p(joined[term]) * rarity(term);
    }
    normalize(joined);
    Floats result;
    for (const int item : candidates) {
      const SparseRow row = indexed().countsOf(item);
      Floats own(row.size());
      for (int at = 0; at < row.size(); ++at) {
        own[at] = std::log1p(row.values[at]) * rarity(row.indices[at]);
      }
      normalize(own);
      result.push_back(dot(SparseRow{row.indices, own}, joined));
    }
    return result;
  }

  Compression method_;
};

}  // namespace

RecommenderPtr makeCompression(IndexPtr index, Compression method) {
  return std::make_shared<Compressor>(std::move(index), method);
}

}  // namespace shelfwise
