#pragma once

#include "recommenders/content/content_based.h"

namespace shelfwise {

/// `auto` for a catalogue alone. An item's plain score is its mean affinity a(h, j) to the history.
///
/// By that alone the largest interest would take the whole list. So the first places are filled in
/// turn, as seats are in sequential proportional approval voting (Thiele, 1895). Each goes to the
/// item with the largest
///
///     Σ_h share(h) · a(h, j) / (1 + 3 · served(h))
///
/// which is then its score, and adds to served(h) its affinity over that of h's nearest items. The
/// other items follow in their plain order. No interests need be told apart for this.
RecommenderPtr makeFeed(IndexPtr index);

}  // namespace shelfwise
