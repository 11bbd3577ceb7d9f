#pragma once

#include <span>

#include "recommenders/recommender.h"

namespace shelfwise {

/// Lowers the scores of items that the dislikes speak against. Of its lead over a neutral score, an
/// item keeps the share
///
///     ((e + 0.1) / (e + 0.1 + k·d))²,  k = √(dislikes / history's items)
///
/// where e and d, from 0 to 1, are how strongly the history and the dislikes, taken as a history,
/// point to it. So the evidence adds up: one dislike dents a subject, and as many as there are
/// likes nearly remove it. No score rises, and the work is that of one more query.
void applyDislikes(const Recommender& model, SparseRow history, SparseRow dislikes,
                   std::span<float> scores);

}  // namespace shelfwise
