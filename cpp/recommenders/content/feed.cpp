#include "recommenders/content/feed.h"

#include <algorithm>
#include <utility>

#include "kernels/vector.h"
#include "recommenders/content/similarity.h"

namespace shelfwise {
namespace {

constexpr int kRowsAtOnce = 16;
constexpr int kPlaces = 60;
constexpr float kStep = 3;
/// So many of a history's items vote, and each names so many candidates beside the plain best.
constexpr int kMostVoters = 96;
constexpr int kNominees = 10;
constexpr int kPlainCandidates = 120;

struct Voter {
  Placed item;
  float share = 0;
  /// Its mean affinity to its nominees.
  float best = 0;
};

/// Fills the first places from `candidates`, and returns their scores. The others get kNoScore.
Floats fillPlaces(const Matrix& affinities, const std::vector<Voter>& voters) {
  Floats result(affinities.columns, kNoScore);
  Floats served(voters.size());
  Floats values(affinities.columns);
  for (int place = 0; place < kPlaces; ++place) {
    for (int c = 0; c < sizeOf(values); ++c) values[c] = result[c] == kNoScore ? 0 : kNoScore;
    for (int h = 0; h < affinities.rows; ++h) {
      addScaled(values, voters[h].share / (1 + kStep * served[h]), affinities.row(h));
    }
    const float top = maximum(values);
    if (!(top > 0)) break;
    // Identical items go in together, so that they score equally.
    for (int c = 0; c < sizeOf(values); ++c) {
      if (values[c] != top) continue;
      result[c] = top;
      for (int h = 0; h < affinities.rows; ++h) {
        served[h] += std::min(affinities(h, c) / voters[h].best, 1.0F);
      }
    }
  }
  return result;
}

class Feed final : public ContentBased {
 public:
  using ContentBased::ContentBased;

  void score(const History& history, std::span<float> scores) const override {
    std::ranges::fill(scores, 0.0F);
    const auto own = scores.first(index().items());
    Ints candidates;
    const std::vector<Voter> voters = addPlainScores(history, own, candidates);
    if (voters.size() > 1) shareOut(history, voters, std::move(candidates), own);
    markUnrelated(scores);
  }

  /// The terms of the plain score, scaled to the one that the item has.
  Floats contributions(const History& history, int item) const override {
    Floats terms = sharesOf(history);
    for (int at = 0; at < history.size(); ++at) {
      terms[at] *= affinities(index(), {indexed().place(history.indices[at])}, {item})(0, 0);
    }
    Floats scores(items());
    score(history, scores);
    if (const float total = sum(terms); total > 0)
      scale(terms, std::max(scores[item], 0.0F) / total);
    return terms;
  }

 private:
  std::shared_ptr<ContentBased> copy() const override { return std::make_shared<Feed>(*this); }

  void hideHistory(SparseRow history, std::span<float> scores) const {
    for (const int item : history.indices) {
      if (item < index().items()) scores[item] = kNoScore;
    }
  }

  std::vector<Voter> addPlainScores(SparseRow history, std::span<float> scores,
                                    Ints& nominees) const {
    const Floats shares = sharesOf(history);
    const Ints all = sequence(index().items());
    // In a long history, each voter stands for a run of items.
    const int run = (history.size() + kMostVoters - 1) / kMostVoters;
    std::vector<Voter> voters;
    for (int first = 0; first < history.size(); first += kRowsAtOnce) {
      std::vector<Placed> batch;
      for (int at = first; at < std::min(first + kRowsAtOnce, history.size()); ++at) {
        batch.push_back(indexed().place(history.indices[at]));
      }
      Matrix rows = affinities(index(), batch, all);
      for (int row = 0; row < rows.rows; ++row) {
        const int at = first + row;
        addScaled(scores, shares[at], rows.row(row));
        if (at % run != 0) continue;
        hideHistory(history, rows.row(row));
        const Ints nearest = topK(rows.row(row), kNominees);
        float best = 0;
        for (const int item : nearest) best += rows(row, item) / static_cast<float>(nearest.size());
        if (best <= 0) continue;
        nominees.insert(nominees.end(), nearest.begin(), nearest.end());
        const float share = sum(std::span(shares).subspan(at, std::min(run, history.size() - at)));
        voters.push_back({std::move(batch[row]), share, best});
      }
    }
    return voters;
  }

  void shareOut(SparseRow history, const std::vector<Voter>& voters, Ints candidates,
                std::span<float> scores) const {
    Floats rest(scores.begin(), scores.end());
    hideHistory(history, rest);
    for (const int item : topK(rest, kPlainCandidates)) candidates.push_back(item);
    candidates = withTies(candidates, rest);

    std::vector<Placed> placed;
    placed.reserve(voters.size());
    for (const Voter& voter : voters) placed.push_back(voter.item);
    const Floats places = fillPlaces(affinities(index(), placed, candidates), voters);
    float last = maximum(places);
    for (int c = 0; c < sizeOf(candidates); ++c) {
      if (places[c] == kNoScore) continue;
      last = std::min(last, places[c]);
      scores[candidates[c]] = places[c];
      rest[candidates[c]] = kNoScore;
    }
    const float top = maximum(rest);
    const float factor = last > 0 && top >= last ? 0.99F * last / top : 1;
    for (int item = 0; item < sizeOf(rest); ++item) {
      scores[item] = rest[item] == kNoScore ? scores[item] : factor * rest[item];
    }
  }

  /// The candidates in order, with the items that are identical to one and so have its score.
  static Ints withTies(const Ints& candidates, const Floats& scores) {
    Floats values;
    for (const int item : candidates) {
      if (scores[item] > 0) values.push_back(scores[item]);
    }
    std::ranges::sort(values);
    Ints result;
    for (int item = 0; item < sizeOf(scores) && !values.empty(); ++item) {
      if (scores[item] < values.front()) continue;
      if (std::ranges::binary_search(values, scores[item])) result.push_back(item);
    }
    return result;
  }
};

}  // namespace

RecommenderPtr makeFeed(IndexPtr index) { return std::make_shared<Feed>(std::move(index)); }

}  // namespace shelfwise
