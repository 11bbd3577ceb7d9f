#pragma once

#include <span>

#include "recommenders/recommender.h"

namespace shelfwise {

/// `topK` that also covers the history. Each pick maximises
///
///     novelty(c) · ((1 − diversity) · relevance(c) + diversity · gain(c) / max gain)
///     gain(c) = √relevance(c) · Σ_h uncovered(h) · cover(h, c)
///
/// where cover(h, c) is the squared cosine of history item h and candidate c over h's largest, and
/// a pick multiplies uncovered(h) by 1 − cover. This is xQuAD (Santos et al., 2010) with the
/// history as its aspects. Unlike a penalty for likeness to earlier picks, it never rewards an item
/// for being like nothing at all. novelty(c) falls, by up to `diversity`, with each pick whose
/// content is nearly c's, such as another size of the same shoe.
Ints diverseTopK(const Recommender& model, SparseRow history, std::span<const float> scores,
                 int count, float diversity);

}  // namespace shelfwise
