#include "recommenders/diversity.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/vector.h"

namespace shelfwise {
namespace {

// These bound the work of one query. Places past kMostPicks are filled by score alone.
constexpr int kMostCandidates = 1000;
constexpr int kMostAspects = 64;
constexpr int kMostPicks = 200;
/// No pick covers an aspect fully, so a large interest comes round again sooner than a small one.
constexpr float kMostCover = 0.9F;
/// Items count as variants of one thing in part from the first overlap, and fully from the second.
constexpr float kLeastVariant = 0.5F;
constexpr float kFullVariant = 0.75F;
/// Short of all, so that variants stay in order among themselves.
constexpr float kMostNoveltyLost = 0.95F;

/// Halfway between the place and the score, each scaled to [0, 1], so that neither a few outlying
/// scores nor a long flat tail sets the scale.
Floats relevanceOf(const Ints& candidates, std::span<const float> scores) {
  const double lowest = scores[candidates.back()];
  const double range = scores[candidates.front()] - lowest;
  Floats relevance(candidates.size());
  for (int c = 0; c < sizeOf(candidates); ++c) {
    const double byScore = range > 0 ? (scores[candidates[c]] - lowest) / range : 1;
    relevance[c] = static_cast<float>((byScore + 1 - 1.0 * c / sizeOf(candidates)) / 2);
  }
  return relevance;
}

Matrix coverOf(const Recommender& model, SparseRow history, const Ints& candidates) {
  Matrix cover(std::min(history.size(), kMostAspects), sizeOf(candidates));
  for (int aspect = 0; aspect < cover.rows; ++aspect) {
    const auto row = cover.row(aspect);
    model.cosines(history.indices[aspect * history.size() / cover.rows], candidates, row);
    for (float& value : row) value = value > 1e-6F ? value * value : 0;
    if (const float largest = maximum(row); largest > 0) scale(row, kMostCover / largest);
  }
  return cover;
}

}  // namespace

Ints diverseTopK(const Recommender& model, SparseRow history, std::span<const float> scores,
                 int count, float diversity) {
  Ints ranked = topK(scores, std::max(count, kMostCandidates));
  if (ranked.empty()) return ranked;
  const Ints candidates(ranked.begin(), ranked.begin() + std::min(sizeOf(ranked), kMostCandidates));
  const Floats relevance = relevanceOf(candidates, scores);
  const Matrix cover = coverOf(model, history, candidates);

  Floats uncovered(cover.rows, 1);
  Ints picks;
  Floats gain(candidates.size());
  Floats novelty(candidates.size(), 1);
  Floats overlaps(candidates.size());
  for (int place = 0; place < std::min({count, kMostPicks, sizeOf(candidates)}); ++place) {
    std::ranges::fill(gain, 0.0F);
    for (int aspect = 0; aspect < cover.rows; ++aspect) {
      addScaled(gain, uncovered[aspect], cover.row(aspect));
    }
    for (int c = 0; c < sizeOf(gain); ++c) gain[c] *= std::sqrt(relevance[c]);
    for (const int pick : picks) gain[pick] = 0;
    scale(gain, diversity / std::max(maximum(gain), 1e-20F));
    addScaled(gain, 1 - diversity, relevance);
    for (int c = 0; c < sizeOf(gain); ++c) gain[c] *= novelty[c];
    for (const int pick : picks) gain[pick] = kNoScore;

    const int pick = topK(gain, 1).front();
    picks.push_back(pick);
    for (int aspect = 0; aspect < cover.rows; ++aspect)
      uncovered[aspect] *= 1 - cover(aspect, pick);
    normalize(uncovered);
    model.overlaps(candidates[pick], candidates, overlaps);
    for (int c = 0; c < sizeOf(novelty); ++c) {
      const float variant = (overlaps[c] - kLeastVariant) / (kFullVariant - kLeastVariant);
      novelty[c] *= 1 - kMostNoveltyLost * diversity * std::clamp(variant, 0.0F, 1.0F);
    }
  }

  Ints result;
  for (const int pick : picks) result.push_back(std::exchange(ranked[pick], -1));
  for (const int item : ranked) {
    if (item >= 0 && sizeOf(result) < count) result.push_back(item);
  }
  return result;
}

}  // namespace shelfwise
