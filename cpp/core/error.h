#pragma once

#include <stdexcept>
#include <string>

namespace shelfwise {

/// An error that reaches JavaScript as a ShelfwiseError; `code` is an ErrorCode of
/// web/core/errors.ts.
class Error : public std::runtime_error {
 public:
  Error(const char* code, const std::string& message)
      : std::runtime_error(std::string(code) + ": " + message) {}
};

/// Guards what the TypeScript layer should already have checked.
inline void require(bool holds, const char* what) {
  if (!holds) throw Error("internal", std::string("A check failed: ") + what + ".");
}

/// Guards anything that came from a model file. `what` says what should hold.
inline void requireIntact(bool holds, const std::string& what) {
  if (!holds) throw Error("damaged-model", "The model file is damaged: expected " + what + ".");
}

}  // namespace shelfwise
