#pragma once

#include <span>
#include <vector>

#include "recommenders/content/index.h"

// The measures of how alike items are, from their cosines in the index's spaces: c for terms, f for
// families, t for topics, l for the latent space and v for vectors. A cosine of terms is first
// lowered for hubs, which are near everything, by their hubness h:
//
//     c ← c² / (c + 2·(h + h′)·(1 − c))
//
// `among` lists items of the catalogue, and a result has an entry for each. Where it is as long as
// the catalogue, it must be in order.

namespace shelfwise {

/// What `similar` ranks by, from −1 to 1. With x the mean of c and f,
///
///     text = (x + (x + 0.02) · (T·max(t, x) + 0.6·L·max(l, x))) / (1 + 1.02 · (T + 0.6·L))
///
/// where T and L are the index's trust. So shared terms decide, and topics choose among the items
/// that share some. An index that is not refined gives c. With vectors, it is the mean of that and
/// v.
Floats similarities(const ContentIndex& index, const Placed& item, const Ints& among);

/// What a feed ranks by, with a row for each of `items`: 1.5·c + T·t² + (L − 0.6·T)·l² + 2·v².
/// Squares count only near items, so a history of several interests is not blurred into their mean.
Matrix affinities(const ContentIndex& index, const std::vector<Placed>& items, const Ints& among);

struct CosineWeights {
  float topics = 0;
  float latent = 0;
  /// Only so many of the history's terms are matched: those that weigh most.
  int mostTerms = 1 << 30;
};

/// The weighted mean over a history of c + topics·t + latent·l, or the mean of that and v. It takes
/// one pass over the catalogue, however long the history. An item with nothing in common gets 0.
void meanCosines(const IndexedItems& items, SparseRow history, CosineWeights weights,
                 std::span<float> result);

/// A history's weights as shares of 1.
Floats sharesOf(SparseRow history);

}  // namespace shelfwise
