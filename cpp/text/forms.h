#pragma once

#include <cstdint>
#include <vector>

#include "core/matrix.h"
#include "text/characters.h"

namespace shelfwise {

/// A form is known by its hash alone. At the limit of five million, two share one in a million
/// runs.
using FormHash = std::uint64_t;

[[gnu::always_inline]] constexpr FormHash hashIn(FormHash hash, std::uint64_t unit) {
  return (hash ^ unit) * 0x9E3779B97F4A7C15;
}

/// Where the hash of a form of this kind starts.
constexpr FormHash firstHash(FormKind kind) {
  return 0xCBF29CE484222325 + (FormHash{1} << 40) * kind;
}

/// Numbers the distinct written forms of words as they are first met.
class Forms {
 public:
  /// The form's number. If it is new, `isNew` holds and the caller must `spell` it.
  [[gnu::always_inline]] int find(FormHash hash, bool& isNew) {
    Slot* slots = slots_.data();
    auto at = static_cast<std::uint32_t>(hash >> 32) >> shift_;
    while (slots[at].hash != hash && slots[at].form >= 0) at = (at + 1) & (~0U >> shift_);
    isNew = slots[at].form < 0;
    return isNew ? add(at, hash) : slots[at].form;
  }

  /// A plain word's ASCII letters are put in lower case.
  void spell(const Character* text, int length, FormKind kind);

  int size() const { return sizeOf(hashes); }

  std::vector<FormHash> hashes;
  Ints kinds;
  /// Form f is spelt by the code units from `starts[f]` up to `starts[f + 1]`.
  Ints starts = {0};
  Ints units;

 private:
  struct Slot {
    FormHash hash = 0;
    int form = -1;
  };

  int add(std::uint32_t at, FormHash hash);

  int shift_ = 26;
  std::vector<Slot> slots_ = std::vector<Slot>(64);
};

}  // namespace shelfwise
