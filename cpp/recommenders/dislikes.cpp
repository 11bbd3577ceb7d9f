#include "recommenders/dislikes.h"

#include <algorithm>
#include <cmath>

#include "kernels/vector.h"

namespace shelfwise {
namespace {

/// Keeps an item that neither side points to from being judged by noise.
constexpr float kDoubt = 0.1F;

float meanOf(std::span<const float> scores) {
  float total = 0;
  float count = 0;
  for (const float score : scores) {
    total += score > kNoScore ? score : 0;
    count += score > kNoScore ? 1 : 0;
  }
  return total / std::max(count, 1.0F);
}

/// 0 up to the mean, and 1 at the top. The items that the scores are for would be that top.
void toStrengths(Floats& scores, SparseRow own) {
  for (const int item : own.indices) scores[item] = kNoScore;
  const float mean = meanOf(scores);
  const float gap = maximum(scores) - mean;
  const float unit = gap > 1e-20F && std::isfinite(gap) ? 1 / gap : 0;
  for (float& score : scores) score = score > mean && unit > 0 ? (score - mean) * unit : 0;
}

}  // namespace

void applyDislikes(const Recommender& model, SparseRow history, SparseRow dislikes,
                   std::span<float> scores) {
  if (history.empty()) return;
  Floats liked(scores.begin(), scores.end());
  Floats disliked(scores.size());
  // Such a model's scores are similarities, of which 0 is none.
  float neutral = 0;
  if (model.affinity(dislikes, disliked)) {
    model.affinity(history, liked);
  } else {
    neutral = meanOf(scores);
    model.score(dislikes, disliked);
    // A list that is the same for everyone has learnt nothing from them.
    if (liked == disliked) return;
  }
  toStrengths(liked, history);
  toStrengths(disliked, dislikes);

  const float weight =
      std::sqrt(static_cast<float>(dislikes.size()) / static_cast<float>(history.size()));
  for (int item = 0; item < sizeOf(scores); ++item) {
    const float kept = (liked[item] + kDoubt) / (liked[item] + kDoubt + weight * disliked[item]);
    const float lead = scores[item] > neutral ? scores[item] - neutral : 0;
    scores[item] -= (1 - kept * kept) * lead;
  }
}

}  // namespace shelfwise
