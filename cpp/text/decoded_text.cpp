#include "text/decoded_text.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/matrix.h"

namespace shelfwise {
namespace {

constexpr Character kLineBreak = kFullStop << 16 | '\n';

using Bytes = std::uint8_t __attribute__((vector_size(16)));

[[gnu::always_inline]] inline std::array<Bytes, 2> interleaved(Bytes a, Bytes b) {
  return {
      __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
      __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)};
}

[[gnu::always_inline]] inline void decodeAscii(Bytes units, Character* characters,
                                               std::uint8_t* letters) {
  const auto where = [](auto holds, Character bits) {
    return reinterpret_cast<Bytes>(holds) & static_cast<std::uint8_t>(bits);
  };
  const Bytes lower = units | 0x20;
  const auto isLetter = lower - 'a' < 26;
  const auto isStop =
      (units == '\n') | (units == '.') | (units == '!') | (units == '?') | (units == '|');
  const Bytes classes =
      where(isLetter, kLetter) | where(isLetter & (units == lower), kLower >> 16) |
      where(isLetter & (units != lower), kUpper >> 16) | where(units - '0' < 10, kDigit) |
      where(units == '\'', kJoiner) | where(isStop, kFullStop);
  const Bytes own = lower & reinterpret_cast<Bytes>(isLetter);
  std::memcpy(letters, &own, sizeof own);
  const auto pairs = interleaved(units, classes);
  const auto first = interleaved(pairs[0], Bytes{});
  const auto second = interleaved(pairs[1], Bytes{});
  std::memcpy(characters, first.data(), sizeof first);
  std::memcpy(characters + 8, second.data(), sizeof second);
}

/// How many of eight bytes come before the first that is not ASCII.
[[gnu::always_inline]] inline int asciiBytes(const std::uint8_t* bytes) {
  return std::countr_zero(loadAs<std::uint64_t>(bytes) & 0x8080808080808080) / 8;
}

}  // namespace

void DecodedText::decode(const std::uint8_t* bytes, int size) {
  if (sizeOf(characters) < size + 3 * kMargin) {
    characters.assign(size + size / 8 + 3 * kMargin, kLineBreak);
    letters.assign(characters.size(), 0);
  }
  Character* character = characters.data() + kMargin;
  std::uint8_t* letter = letters.data() + kMargin;
  int at = 0;
  for (const std::uint8_t* end = bytes + size; bytes < end;) {
    if (*bytes >= 128) {
      character[at] = (bytes[0] & 127) << 16 | bytes[1] << 8 | bytes[2];
      letter[at++] = 0;
      bytes += 3;
      continue;
    }
    // What follows the block's ASCII start is written over in the next round.
    decodeAscii(loadAs<Bytes>(bytes), character + at, letter + at);
    int ascii = asciiBytes(bytes);
    if (ascii == 8) ascii += asciiBytes(bytes + 8);
    ascii = std::min(ascii, static_cast<int>(end - bytes));
    at += ascii;
    bytes += ascii;
  }
  length = at;
  std::fill_n(character + at, kMargin, kLineBreak);
  std::fill_n(letter + at, kMargin, 0);
}

}  // namespace shelfwise
