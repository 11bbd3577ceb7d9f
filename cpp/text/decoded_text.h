#pragma once

#include <cstring>
#include <vector>

#include "text/characters.h"

namespace shelfwise {

template <class Value>
[[gnu::always_inline]] inline Value loadAs(const void* from) {
  Value value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

/// One document at a time, from `kMargin` on in both lists.
struct DecodedText {
  std::vector<Character> characters;
  /// For each character, its ASCII letter in lower case, or 0.
  std::vector<std::uint8_t> letters;
  int length = 0;

  /// A byte under 128 is ASCII. Any other has a class and flags in its low bits, and is followed by
  /// a code unit, high byte first. `kMargin` bytes past the end must be readable.
  void decode(const std::uint8_t* bytes, int size);
};

}  // namespace shelfwise
