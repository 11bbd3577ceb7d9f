#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace shelfwise {

/// The phrases of LZ78 (Ziv and Lempel, 1978) over code points: a trie in a hash table.
class Lz78Dictionary {
 public:
  /// Reads the texts as if they were joined.
  explicit Lz78Dictionary(const std::vector<std::span<const int>>& texts);

  /// The codes in a greedy parse of a non-empty text, over its length. A code is the longest phrase
  /// that matches and the character after it. Smaller is closer.
  float ratio(std::span<const int> text) const;

 private:
  /// A phrase is named by its slot plus one, so that the empty phrase is 0.
  static std::uint64_t keyOf(int phrase, int character);
  /// The slot that holds the key, or the empty one where it would go.
  int slotOf(std::uint64_t key) const;

  std::vector<std::uint64_t> keys_;
  int shift_ = 0;
};

}  // namespace shelfwise
