#include "bindings/describe.h"

#include <cstdio>
#include <map>
#include <set>

namespace shelfwise::bindings::detail {
namespace {

auto& interfaces() {
  static std::map<std::string, std::set<std::string>> members;
  return members;
}

}  // namespace

void declare(const std::string& interface, const std::string& member) {
  interfaces()[interface].insert(member);
}

std::string nameIn(std::string_view signature) {
  signature.remove_suffix(1);
  return std::string(signature.substr(signature.find_last_of(": ") + 1));
}

}  // namespace shelfwise::bindings::detail

/// Prints web/wasm/bindings.ts. The bindings have declared themselves by now.
int main() {
  std::puts("// The build writes this file from cpp/bindings, whose C++ documents it.");
  std::puts(R"(import type { Matrix, SparseMatrix, Tensors } from "../core/arrays.js";)");
  std::puts(R"(import type { Given, Handle } from "./module.js";)");
  for (const auto& [name, members] : shelfwise::bindings::detail::interfaces()) {
    std::printf("\nexport interface %s {\n", name.c_str());
    for (const std::string& member : members) std::printf("  %s;\n", member.c_str());
    std::puts("}");
  }
}
