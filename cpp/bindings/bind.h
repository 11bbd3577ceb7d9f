#pragma once

#ifdef SHELFWISE_DESCRIBE
#include "bindings/describe.h"
#else
#include "bindings/invoke.h"
#endif

// Inside EMSCRIPTEN_BINDINGS, `bindFunction("name", f)` and `bindTask("name", f)` make a function,
// or a lambda without captures, callable as `run.call("name", …)` and `await run.task("name", …)`.
// The build compiles the bindings a second time, into a program that prints their TypeScript types.

namespace shelfwise::bindings {

template <class Function>
void bindFunction(const char* name, Function function) {
  detail::addFunction(name, +function);
}

template <class Function>
void bindTask(const char* name, Function function) {
  detail::addTask(name, +function);
}

}  // namespace shelfwise::bindings
