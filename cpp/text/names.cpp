#include "text/names.h"

#include <string_view>

namespace shelfwise {
namespace {

/// Stop words that are names with one capital.
constexpr std::string_view kCapitalised = " go less make will ";

/// How far around a word its sentence is read.
constexpr int kReach = 48;

bool is(Character character, char ascii) {
  return unitOf(character) == static_cast<Character>(ascii);
}

bool isOneOf(Character character, std::string_view ascii) {
  return unitOf(character) < 128 && ascii.find(static_cast<char>(character)) != ascii.npos;
}

bool isAlphanumeric(Character character) {
  return isAsciiLetter(character) || isAsciiDigit(character);
}

/// The length of the run here, which is counted no further than any name's.
int run(const Character* text, bool (*fits)(Character)) {
  int length = 0;
  while (length < 24 && fits(text[length])) ++length;
  return length;
}

/// Whether the letters are in a list of lower-case words with a space on each side of each.
bool isAmong(const Character* word, int length, std::string_view list) {
  if (length == 0) return false;
  const char first = static_cast<char>(word[0] | 0x20);
  for (const char *at = list.data(), *end = at + list.size(); at + length + 1 < end; ++at) {
    if (at[1] != first || at[0] != ' ' || at[length + 1] != ' ') continue;
    int same = 1;
    while (same < length && at[same + 1] == static_cast<char>(word[same] | 0x20)) ++same;
    if (same == length) return true;
  }
  return false;
}

/// A Korean particle may follow a name, but no Latin letter or digit.
bool endsName(Character next) {
  return !isAlphanumeric(next) && (unitOf(next) < 0xC0 || unitOf(next) > 0x24F);
}

/// The length of "GPT-4", "GPT-3.5" or "GPT-4o", or 0. Not "mid-20s", or a part of a date or a
/// code.
int hyphenatedLength(const Character* word, int letters) {
  if (letters > 12 || (letters == 1 && (word[0] & kUpper) == 0)) return 0;
  const int digits = run(word + letters + 1, isAsciiDigit);
  if (digits == 0 || digits > 3) return 0;
  int end = letters + 1 + digits;
  if (is(word[end], '.') && isAsciiDigit(word[end + 1])) end += 2;
  if (isAsciiLetter(word[end]) && (word[end] & kLower) != 0 && !is(word[end], 's')) ++end;
  return isOneOf(word[end], "-/:.,") && isAsciiDigit(word[end + 1]) ? 0 : end;
}

/// The length of "MP3", "H2O", "3D" or "1080p", or 0.
int numberedLength(const Character* word, int letters) {
  const int digits = run(word + letters, isAsciiDigit);
  const Character* suffix = word + letters + digits;
  const int more = run(suffix, isAsciiLetter);
  if (letters > 12 || digits == 0 || digits > 4 || more > 3) return 0;
  const bool isName =
      letters > 0 || (digits == 1 && more > 0) || (digits > 2 && more == 1 && is(*suffix, 'p'));
  return isName ? letters + digits + more : 0;
}

/// The length of a name that ends in ".NET" or ".js", or 0.
int dottedLength(const Character* word) {
  const int stem = run(word, isAlphanumeric);
  if (!is(word[stem], '.')) return 0;
  const Character* ending = word + stem + 1;
  const int length = run(ending, isAsciiLetter);
  // "example.net" is an address.
  const bool isNet = isAmong(ending, length, " net ") &&
                     ((ending[1] & kUpper) != 0 || isAmong(word, stem, " asp vb ado "));
  return isNet || isAmong(ending, length, " js ") ? stem + 1 + length : 0;
}

/// The case of the other words of a sentence.
struct Surroundings {
  bool hasLower = false;
  bool hasUpper = false;
  bool hasLowerWord = false;
  bool hasLongLowerWord = false;
  bool hasCapitalisedWord = false;

  /// Reads from `text` in one direction. With `untilLower`, one lower-case letter settles it.
  void read(const Character* text, int step, bool untilLower) {
    for (int i = 0; i < kReach && !(untilLower && hasLower); ++i, text += step) {
      if (classOf(*text) == kFullStop && (!is(*text, '.') || unitOf(text[1]) <= ' ')) return;
      hasLower |= (*text & kLower) != 0;
      hasUpper |= (*text & kUpper) != 0;
      // The first word of a sentence has a capital in any case.
      if (!is(text[-1], ' ') || classOf(text[-2]) == kFullStop) continue;
      hasLowerWord |= (*text & kLower) != 0;
      hasLongLowerWord |= (text[0] & text[1] & text[2] & text[3] & kLower) != 0;
      hasCapitalisedWord |= (*text & kUpper) != 0 && classOf(text[1]) == kLetter;
    }
  }
};

Surroundings surroundingsOf(const Character* word, int length, bool untilLower) {
  Surroundings around;
  around.read(word - 1, -1, untilLower);
  around.read(word + length, 1, untilLower);
  return around;
}

/// Whether a space and then a word of two or more capitals lie in one direction.
bool bordersCapitals(const Character* gap, int step) {
  if (!is(*gap, ' ')) return false;
  int length = 0;
  for (gap += step; (*gap & kUpper) != 0; gap += step) ++length;
  return length >= 2 && classOf(*gap) != kLetter && classOf(*gap) != kDigit;
}

FormKind kindOfCapitalised(const Character* word, int length, bool leads) {
  const Character* next = word + length + 1;
  if (is(word[length], ' ') && (*next & kLower) != 0 &&
      isAmong(next, run(next, isAsciiLetter), " is has vs ")) {
    return kName;
  }
  if (leads) return kLeading;
  const Character before = word[is(word[-1], ' ') ? -2 : -1];
  if (isOneOf(before, ":\"(-") || unitOf(before) == U'“') return kWord;
  // Title Case leaves only short words in lower case.
  const Surroundings around = surroundingsOf(word, length, false);
  if (around.hasLongLowerWord) return kName;
  if (around.hasCapitalisedWord) return kWord;
  return around.hasLowerWord ? kName : kLeading;
}

/// Not "T-shirt", "I/O", ":-D", "Q:", "B)" or the initial in "John F. Kennedy".
FormKind kindOfLetter(const Character* letter, bool leads) {
  const Character before = letter[-1];
  if (unitOf(before) > ' ' && unitOf(before) < 128 && !isOneOf(before, "(\",/")) return kWord;
  if (is(before, '/') && isAlphanumeric(letter[-2]) && !isAlphanumeric(letter[-3])) return kWord;
  if (isOneOf(letter[1], "-&.=") && isAlphanumeric(letter[2])) return kWord;
  if (is(letter[1], ':') && unitOf(letter[2]) > ' ') return kWord;
  if (is(letter[1], '/') && isAlphanumeric(letter[2]) && endsName(letter[3]) &&
      !isOneOf(letter[3], "+#")) {
    return kWord;
  }
  if (leads) return isOneOf(letter[1], ".:)") ? kWord : kLeading;
  if (!is(letter[1], '.') || (letter[3] & kUpper) == 0 || !is(before, ' ')) return kName;
  const Character* previous = letter - 2;
  while ((*previous & kLower) != 0) --previous;
  return (*previous & kUpper) != 0 ? kWord : kName;
}

}  // namespace

int signedNameLength(const Character* word) {
  const int letters = run(word, isAsciiLetter);
  const Character* sign = word + letters;
  if (letters > 0 && is(sign[0], '+') && is(sign[1], '+')) {
    const bool isCounter = letters == 1 && isOneOf(word[0], "ij");
    return isCounter || isAsciiLetter(sign[2]) || is(sign[2], '+') ? 0 : letters + 2;
  }
  if (letters == 1 && is(*sign, '#')) return endsName(sign[1]) ? 2 : 0;

  int end = 0;
  while (end < 8 && isAsciiLetter(word[end]) && (word[end] & kUpper) != 0 &&
         is(word[end + 1], '.')) {
    end += 2;
  }
  if (end >= 4 && !isAsciiLetter(word[end])) return end;
  end = letters > 0 ? dottedLength(word) : 0;
  if (end > 0 && endsName(word[end])) return end;

  // Encoded data has runs of letters and digits between its signs, and "1.5x" has one after its
  // point.
  if (isOneOf(word[-1], "!#$%&)+.;<=>?@\\]^{}~")) return 0;
  end = letters > 0 && is(*sign, '-') ? hyphenatedLength(word, letters)
                                      : numberedLength(word, letters);
  return end > 0 && endsName(word[end]) ? end : 0;
}

bool isDotNet(const Character* word) {
  return is(word[-1], '.') && !isAlphanumeric(word[-2]) && !is(word[-2], '.') &&
         isAmong(word, 3, " net ");
}

FormKind kindByCase(const Character* word, int length, bool leads) {
  if (length > 1 && (word[1] & kLower) != 0) {
    return isAmong(word, length, kCapitalised) ? kindOfCapitalised(word, length, leads) : kWord;
  }
  if (length > 3 || (word[length - 1] & kUpper) == 0) return kWord;
  FormKind kind = kName;
  if (length == 1) {
    kind = is(*word, 'A') || is(*word, 'I') ? kWord : kindOfLetter(word, leads);
  } else if (bordersCapitals(word - 1, -1) || bordersCapitals(word + length, 1) ||
             (isAsciiDigit(word[-2]) && isAmong(word, length, " am "))) {
    kind = kWord;
  }
  if (kind == kWord) return kind;
  const Surroundings around = surroundingsOf(word, length, true);
  return around.hasUpper && !around.hasLower ? kWord : kind;
}

}  // namespace shelfwise
