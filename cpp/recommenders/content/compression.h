#pragma once

#include "recommenders/content/content_based.h"

namespace shelfwise {

/// Rankers by compression (Yamamoto, Mikawa and Goto). A saving is −log of the LZ78 ratio.
enum class Compression : unsigned char {
  /// The largest saving under the dictionary of any one viewed document.
  kPrdc,
  /// The saving under one dictionary of them all.
  kPrdcud,
  /// That saving times the cosine of log(tf + 1) · log(N / df), with the history joined.
  kCombined,
  /// Viewed documents are grouped by their largest topic, with one dictionary for each group. A
  /// group gives the saving under it times the candidate's topic cosine to it, cubed, and the best
  /// counts.
  kByTopic,
};

RecommenderPtr makeCompression(IndexPtr index, Compression method);

}  // namespace shelfwise
