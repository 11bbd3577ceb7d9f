#pragma once

#include <cstdint>

// C++ knows nothing of Unicode. Each UTF-16 code unit outside ASCII arrives with its class, from
// web/text/characters.ts, which has the same numbers.

namespace shelfwise {

/// A code unit in the low half, and in the high half its class and flags.
using Character = std::uint32_t;

enum CharacterClass : Character {
  kSeparator,
  kLetter,
  kDigit,
  /// Part of a word only before a letter: an apostrophe, a soft hyphen or a zero-width joiner.
  kJoiner,
  /// A separator that ends a sentence or a line.
  kFullStop,
  // These three come already split, with `kStart` on the first unit of each part.
  kUnspaced,
  kEmojiPart,
  kTokenPart,
};

constexpr Character kUpper = 8 << 16;
/// Lower case, or a script without case.
constexpr Character kLower = 16 << 16;
constexpr Character kStart = 32 << 16;

[[gnu::always_inline]] constexpr Character unitOf(Character character) {
  return character & 0xFFFF;
}
[[gnu::always_inline]] constexpr Character classOf(Character character) {
  return (character >> 16) & 7;
}
[[gnu::always_inline]] constexpr bool isAsciiLetter(Character character) {
  return (unitOf(character) | 0x20) - 'a' < 26;
}
[[gnu::always_inline]] constexpr bool isAsciiDigit(Character character) {
  return unitOf(character) - '0' < 10;
}

/// A text has this many line breaks on each side, so that rules may look around without checks.
constexpr int kMargin = 16;

/// What a written form is. web/text/forms.ts describes them.
enum FormKind : int { kWord, kToken, kName, kLeading, kSigned, kEmoji };

}  // namespace shelfwise
