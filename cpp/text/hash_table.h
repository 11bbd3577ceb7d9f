#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "core/matrix.h"

namespace shelfwise {

using Hash = std::uint32_t;

/// Spreads every bit over all the others, by MurmurHash3's finaliser.
[[gnu::always_inline]] constexpr Hash scramble(Hash hash) {
  hash = (hash ^ (hash >> 16)) * 0x85EBCA6B;
  hash = (hash ^ (hash >> 13)) * 0xC2B2AE35;
  return hash ^ (hash >> 16);
}

/// A run of terms hashes to the polynomial in this that has their hashes as coefficients.
constexpr Hash kHashBase = 0x9E3779B1;

/// From scrambled hashes to numbers that start as 0. It holds no more keys than it was told to
/// expect.
class HashTable {
 public:
  void reset(int keys) {
    slots_.assign(std::bit_ceil(2U * keys + 2), {});
    mask_ = sizeOf(slots_) - 1;
  }

  /// Adds the key if it is new.
  [[gnu::always_inline]] int& operator[](Hash key) {
    Slot& slot = slots_[slotOf(key)];
    slot.key = stored(key);
    return slot.value;
  }

  [[gnu::always_inline]] int find(Hash key) const { return slots_[slotOf(key)].value; }

 private:
  struct Slot {
    Hash key = 0;
    int value = 0;
  };

  /// 0 marks a free slot.
  static Hash stored(Hash key) { return key == 0 ? 1 : key; }

  [[gnu::always_inline]] Hash slotOf(Hash key) const {
    key = stored(key);
    Hash at = std::rotr(key, 1) & mask_;
    while (slots_[at].key != key && slots_[at].key != 0) at = (at + 1) & mask_;
    return at;
  }

  std::vector<Slot> slots_;
  Hash mask_ = 0;
};

}  // namespace shelfwise
