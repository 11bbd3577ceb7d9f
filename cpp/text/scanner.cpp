#include "text/scanner.h"

#include <bit>

#include "core/error.h"
#include "text/names.h"

namespace shelfwise {
namespace {

/// Longer words, in code units, are dropped: they are encoded data, not language.
constexpr int kLongestWord = 64;
constexpr int kPieceBytes = 32'000;

/// Some neighbouring documents, and where their entries lie among those of the thread that read
/// them.
struct Piece {
  int begin = 0;
  int end = 0;
  int thread = 0;
  Ints offsets;
  Ints spans;
};

/// Splits text into runs of letters. A run with a digit in it is no word, unless it is a name.
class Splitter {
 public:
  Splitter(ScanOptions options, Forms& forms, Ints& entries)
      : options_(options), forms_(forms), entries_(entries) {}

  /// Appends to the entries from `used` on, and to `spans`. Returns where the entries end.
  int read(const DecodedText& text, int used, Ints& spans) {
    used_ = used;
    spans_ = &spans;
    // Pairs give a character at most two entries, and anything else one.
    const int room = used_ + (options_.pairs ? 2 : 1) * text.length;
    if (sizeOf(entries_) < room) entries_.resize(room);
    first_ = text.characters.data() + kMargin;
    const std::uint8_t* letters = text.letters.data() + kMargin;
    previousEnd_ = first_ - 2;
    leads_ = true;
    for (const Character *at = first_, *end = at + text.length; at < end;) {
      const Character type = classOf(*at);
      if (type == kLetter || type == kDigit) {
        at = readWord(at, letters + (at - first_));
        at += static_cast<int>(*at == ' ');
      } else if (type < kUnspaced) {
        leads_ |= type == kFullStop;
        ++at;
      } else {
        at = type == kUnspaced && options_.pairs ? readPair(at) : readPart(at);
      }
    }
    return used_;
  }

 private:
  [[gnu::always_inline]] const Character* readWord(const Character* start,
                                                   const std::uint8_t* letters) {
    // The first sixteen ASCII letters are measured and hashed with no branch: a loop over them
    // would be mispredicted once for each word. Every such letter has the bit 0x40.
    constexpr std::uint64_t kLetterBits = 0x4040404040404040;
    const auto low = loadAs<std::uint64_t>(letters);
    const std::uint64_t lowEnds = ~low & kLetterBits;
    const auto high =
        loadAs<std::uint64_t>(letters + 8) & -static_cast<std::uint64_t>(lowEnds == 0);
    const std::uint64_t highEnds = ~high & kLetterBits;
    FormHash hash = hashIn(firstHash(kWord), low & (lowEnds ^ (lowEnds - 1)));
    hash = hashIn(hash ^ hash >> 32, high & (highEnds ^ (highEnds - 1)));
    const Character* at = start + std::countr_zero(lowEnds) / 8 + std::countr_zero(highEnds) / 8;

    bool hasDigit = false;
    bool isPlain = true;
    for (; classOf(*at) - kLetter <= kJoiner - kLetter; ++at) {
      const Character type = classOf(*at);
      if (type == kJoiner && classOf(at[1]) != kLetter) break;
      hash = hashIn(hash, unitOf(*at) | (isAsciiLetter(*at) ? 0x20 : 0));
      hasDigit |= type == kDigit;
      isPlain = false;
    }
    const int length = static_cast<int>(at - start);
    if (length > kLongestWord) return at;
    // One branch, as each of its parts is too hard to predict.
    const int mayBeName =
        static_cast<int>(!isPlain) |
        (static_cast<int>(*at != ' ') & static_cast<int>(unitOf(at[1]) > ' ')) |
        static_cast<int>(*at == '#') | static_cast<int>(unitOf(start[-1]) == '.') |
        (static_cast<int>((*start & kUpper) != 0) & static_cast<int>(length <= 4));
    if (options_.names && mayBeName != 0) {
      if (const Character* end = readName(start, length, hasDigit, isPlain)) return end;
    }
    if (!hasDigit || options_.numbers) emit(start, at, hash, kWord);
    return at;
  }

  /// Reads the name that starts with this word and returns its end, or null if there is none.
  const Character* readName(const Character* start, int length, bool hasDigit, bool isPlain) {
    const Character sign = unitOf(start[length]);
    const Character next = start[length + 1];
    if (hasDigit || sign == '+' || sign == '#' || (sign == '-' && isAsciiDigit(next)) ||
        (sign == '.' && isAsciiLetter(next))) {
      if (const int whole = signedNameLength(start)) return emit(start, start + whole, kSigned);
    }
    if (length == 3 && unitOf(start[-1]) == '.' && isDotNet(start)) {
      return emit(start - 1, start + 3, kSigned);
    }
    if ((*start & kUpper) == 0) return nullptr;
    if (!isPlain) {
      // "R을" and "WHO's" are names with an ending.
      for (length = 0; isAsciiLetter(start[length]);) ++length;
      const bool isPossessive = classOf(start[length]) == kJoiner &&
                                (start[length - 1] & kUpper) != 0 &&
                                unitOf(start[length + 1]) == 's';
      const bool isKorean = unitOf(start[length]) - 0xAC00 < 11172;
      if (length == 0 || !(isPossessive || isKorean)) return nullptr;
    }
    const FormKind kind = length <= 4 ? kindByCase(start, length, leads_) : kWord;
    return kind == kWord ? nullptr : emit(start, start + length, kind);
  }

  /// Reads a token, an emoji or a word of an unspaced script.
  const Character* readPart(const Character* start) {
    const Character type = classOf(*start);
    const Character* end = start + 1;
    while (classOf(*end) == type && (*end & kStart) == 0) ++end;
    if (type == kTokenPart) return emit(start, end, kToken);
    return end - start > kLongestWord ? end : emit(start, end, type == kUnspaced ? kWord : kEmoji);
  }

  /// Joins an unspaced letter to the character after it, and to one before that begins no pair.
  const Character* readPair(const Character* start) {
    const auto widthAt = [](const Character* at) {
      return unitOf(at[0]) >> 10 == 0x36 && unitOf(at[1]) >> 10 == 0x37 ? 2 : 1;
    };
    const auto isVisible = [](const Character* at) {
      return unitOf(*at) > ' ' && unitOf(*at) != 0x3000;
    };
    const Character* next = start + widthAt(start);
    const Character* before = start - widthAt(start - 2);
    if (isVisible(before) && classOf(*before) != kUnspaced) emit(before, next, kWord);
    emit(start, isVisible(next) ? next + widthAt(next) : next, kWord);
    return next;
  }

  const Character* emit(const Character* start, const Character* end, FormKind kind) {
    FormHash hash = firstHash(kind);
    for (const Character* at = start; at < end; ++at) hash = hashIn(hash, unitOf(*at));
    emit(start, end, hash, kind);
    return end;
  }

  [[gnu::always_inline]] void emit(const Character* start, const Character* end, FormHash hash,
                                   FormKind kind) {
    bool isNew = false;
    const int form = forms_.find(hash, isNew);
    if (isNew) forms_.spell(start, static_cast<int>(end - start), kind);
    const auto gap = start - previousEnd_;
    const bool isAttached =
        gap <= static_cast<int>(start[-1] == ' ') + static_cast<int>(start[-1] == '-') && gap >= 0;
    entries_[used_++] = entryOf(form, leads_, isAttached);
    previousEnd_ = end;
    leads_ = false;
    if (!options_.spans) return;
    spans_->push_back(static_cast<int>(start - first_));
    spans_->push_back(static_cast<int>(end - first_));
  }

  ScanOptions options_;
  Forms& forms_;
  Ints& entries_;
  int used_ = 0;
  Ints* spans_ = nullptr;
  const Character* first_ = nullptr;
  const Character* previousEnd_ = nullptr;
  bool leads_ = true;
};

}  // namespace

Ints Scanner::add(const Ints& text, const Ints& ends, int threads) {
  const auto startOf = [&](int document) { return document == 0 ? 0 : ends[document - 1]; };
  require(startOf(sizeOf(ends)) + kMargin <= 4 * sizeOf(text),
          "the text has room after its documents");
  std::vector<Piece> pieces;
  for (int document = 0; document < sizeOf(ends); ++document) {
    if (pieces.empty() || ends[document] - startOf(pieces.back().begin) > kPieceBytes) {
      pieces.emplace_back().begin = document;
    }
    pieces.back().end = document + 1;
  }
  if (sizeOf(workers_) < threads) workers_.resize(threads);
  for (Worker& worker : workers_) worker.used = 0;
  Context(1, threads).parallel(sizeOf(pieces), [&](int index, int thread) {
    Piece& piece = pieces[index];
    Worker& worker = workers_[piece.thread = thread];
    piece.offsets = {worker.used};
    Splitter splitter(options_, worker.forms, worker.entries);
    for (int document = piece.begin; document < piece.end; ++document) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data()) + startOf(document);
      worker.text.decode(bytes, ends[document] - startOf(document));
      worker.used = splitter.read(worker.text, worker.used, piece.spans);
      piece.offsets.push_back(worker.used);
    }
  });

  Sequences& all = scan_.entries;
  for (const Piece& piece : pieces) {
    Worker& worker = workers_[piece.thread];
    worker.shared.resize(worker.forms.size(), -1);
    const int shift = all.offsets.back() - piece.offsets.front();
    for (int i = 1; i < sizeOf(piece.offsets); ++i) all.offsets.push_back(piece.offsets[i] + shift);
    int* shared = worker.shared.data();
    int* first = worker.entries.data() + piece.offsets.front();
    int* last = worker.entries.data() + piece.offsets.back();
    for (int* entry = first; entry < last; ++entry) {
      int& form = shared[formOf(*entry)];
      if (form < 0) form = sharedForm(worker.forms, formOf(*entry));
      ++scan_.uses[form];
      *entry = entryOf(form, false, false) | (*entry & 3);
    }
    all.terms.insert(all.terms.end(), first, last);
    scan_.spans.insert(scan_.spans.end(), piece.spans.begin(), piece.spans.end());
  }
  return {all.offsets.back(), forms_.size()};
}

int Scanner::sharedForm(const Forms& own, int form) {
  bool isNew = false;
  const int shared = forms_.find(own.hashes[form], isNew);
  if (isNew) {
    const auto* units = reinterpret_cast<const Character*>(own.units.data()) + own.starts[form];
    const auto kind = static_cast<FormKind>(own.kinds[form]);
    forms_.spell(units, own.starts[form + 1] - own.starts[form], kind);
    scan_.hashes.push_back(kind == kToken ? 0 : static_cast<int>(own.hashes[form] >> 32) | 1);
    scan_.uses.push_back(0);
  }
  return shared;
}

Scan Scanner::finish() {
  workers_.clear();
  scan_.entries.size = forms_.size();
  scan_.starts = std::move(forms_.starts);
  scan_.units = std::move(forms_.units);
  scan_.kinds = std::move(forms_.kinds);
  return std::move(scan_);
}

}  // namespace shelfwise
