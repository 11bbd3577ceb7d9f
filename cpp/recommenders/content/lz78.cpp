#include "recommenders/content/lz78.h"

#include <bit>

#include "core/matrix.h"

namespace shelfwise {

Lz78Dictionary::Lz78Dictionary(const std::vector<std::span<const int>>& texts) {
  std::size_t length = 1;
  for (const auto text : texts) length += text.size();
  keys_.resize(std::bit_ceil(2 * length));
  shift_ = 64 - std::countr_zero(keys_.size());
  int phrase = 0;
  for (const auto text : texts) {
    for (const int character : text) {
      const std::uint64_t key = keyOf(phrase, character);
      const int slot = slotOf(key);
      phrase = keys_[slot] == key ? slot + 1 : 0;
      keys_[slot] = key;
    }
  }
}

std::uint64_t Lz78Dictionary::keyOf(int phrase, int character) {
  return static_cast<std::uint64_t>(phrase) << 32 | static_cast<std::uint32_t>(character + 1);
}

int Lz78Dictionary::slotOf(std::uint64_t key) const {
  auto slot = static_cast<int>(key * 0x9E3779B97F4A7C15 >> shift_);
  while (keys_[slot] != 0 && keys_[slot] != key) slot = (slot + 1) & (sizeOf(keys_) - 1);
  return slot;
}

float Lz78Dictionary::ratio(std::span<const int> text) const {
  int codes = 0;
  for (int at = 0; at < sizeOf(text); ++codes) {
    int phrase = 0;
    for (; at < sizeOf(text); ++at) {
      const int slot = slotOf(keyOf(phrase, text[at]));
      if (keys_[slot] == 0) break;
      phrase = slot + 1;
    }
    ++at;
  }
  return static_cast<float>(codes) / static_cast<float>(text.size());
}

}  // namespace shelfwise
