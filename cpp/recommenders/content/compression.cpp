#include "recommenders/content/compression.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/context.h"
#include "kernels/vector.h"
#include "recommenders/content/likeness.h"
#include "recommenders/content/lz78.h"

namespace shelfwise {
namespace {

class Compressor final : public Recommender {
 public:
  Compressor(ContentPtr content, Compression method)
      : content_(std::move(content)),
        method_(method),
        weights_(content_->weigh(content_->counts)),
        roots_(rootMixtures(content_->mixtures)) {
    for (const int uses : columnCounts(content_->counts)) {
      rarities_.push_back(
          std::log(static_cast<float>(items()) / static_cast<float>(std::max(uses, 1))));
    }
  }

  int items() const override { return content_->items(); }

  void score(const History& history, std::span<float> scores) const override {
    scoreAmong(history, sequence(items()), scores);
  }

  void scoreAmong(const History& history, std::span<const int> candidates,
                  std::span<float> scores) const override {
    for (const int item : candidates) scores[item] = kNoScore;
    for (const Ints& group : groupsOf(history)) {
      std::vector<std::span<const int>> texts;
      for (const int item : group) texts.push_back(content_->texts.document(item));
      const Lz78Dictionary dictionary(texts);
      const Floats factors = factorsFor(group, candidates);
      for (int at = 0; at < sizeOf(candidates); ++at) {
        const auto text = content_->texts.document(candidates[at]);
        if (text.empty()) continue;
        const float saving = factors[at] == 0 ? 0 : -std::log(dictionary.ratio(text));
        scores[candidates[at]] = std::max(scores[candidates[at]], factors[at] * saving);
      }
    }
  }

  double scoringWork(double historyLength) const override {
    const bool hasOne = method_ == Compression::kPrdcud || method_ == Compression::kCombined;
    return 4 * kScalarWork * sizeOf(content_->texts.terms) * (hasOne ? 1 : historyLength);
  }

  void cosines(int item, std::span<const int> others, std::span<float> result) const override {
    rowCosines(weights_, item, others, result);
  }

  Tensors tensors() const override { return {}; }

 private:
  /// The viewed documents that share each dictionary.
  std::vector<Ints> groupsOf(SparseRow history) const {
    std::map<int, Ints> byKey;
    for (const int item : history.indices) {
      int key = method_ == Compression::kPrdc ? item : 0;
      if (method_ == Compression::kByTopic) key = topK(roots_.row(item), 1).at(0);
      if (!content_->texts.document(item).empty()) byKey[key].push_back(item);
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
    Floats centre(roots_.columns);
    for (const int item : group) addScaled(centre, 1, roots_.row(item));
    normalize(centre);
    for (int at = 0; at < sizeOf(candidates); ++at) {
      const float cosine = dot(centre, roots_.row(candidates[at]));
      factors[at] = cosine * cosine * cosine;
    }
    return factors;
  }

  Floats termCosines(const Ints& group, std::span<const int> candidates) const {
    Floats joined(rarities_.size());
    for (const int item : group) addScaled(joined, 1, content_->counts.row(item));
    for (int term = 0; term < sizeOf(joined); ++term) {
      if (joined[term] > 0) joined[term] = std::log1p(joined[term]) * rarities_[term];
    }
    normalize(joined);
    Floats result;
    for (const int item : candidates) {
      const SparseRow row = content_->counts.row(item);
      Floats own(row.size());
      for (int at = 0; at < row.size(); ++at) {
        own[at] = std::log1p(row.values[at]) * rarities_[row.indices[at]];
      }
      normalize(own);
      result.push_back(dot(SparseRow{row.indices, own}, joined));
    }
    return result;
  }

  ContentPtr content_;
  Compression method_;
  SparseMatrix weights_;
  Matrix roots_;
  /// log(N / df).
  Floats rarities_;
};

}  // namespace

RecommenderPtr makeCompression(ContentPtr content, Compression method) {
  return std::make_shared<Compressor>(std::move(content), method);
}

}  // namespace shelfwise
