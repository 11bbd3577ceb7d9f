#include "text/forms.h"

namespace shelfwise {

void Forms::spell(const Character* text, int length, FormKind kind) {
  for (int i = 0; i < length; ++i) {
    const Character lower = kind == kWord && isAsciiLetter(text[i]) ? 0x20 : 0;
    units.push_back(static_cast<int>(unitOf(text[i]) | lower));
  }
  starts.push_back(sizeOf(units));
  kinds.push_back(kind);
}

int Forms::add(std::uint32_t at, FormHash hash) {
  slots_[at] = {hash, size()};
  hashes.push_back(hash);
  if (2 * size() > sizeOf(slots_)) {
    --shift_;
    slots_.assign(2 * slots_.size(), {});
    for (int form = 0; form < size(); ++form) {
      at = static_cast<std::uint32_t>(hashes[form] >> 32) >> shift_;
      while (slots_[at].form >= 0) at = (at + 1) & (~0U >> shift_);
      slots_[at] = {hashes[form], form};
    }
  }
  return size() - 1;
}

}  // namespace shelfwise
