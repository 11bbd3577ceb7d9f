#include "bindings/invoke.h"

#include <emscripten/threading.h>

#include <map>
#include <new>
#include <stdexcept>
#include <string>

namespace shelfwise::bindings {
namespace {

struct Entry {
  detail::Erased function;
  detail::Invoker invoker;
};

std::map<std::string, Entry>& entries() {
  static std::map<std::string, Entry> table;
  return table;
}

/// Errors return as values: an exception that left wasm would not restore its stack pointer.
val call(const std::string& name, const val& list) {
  val outcome = val::object();
  try {
    const auto found = entries().find(name);
    require(found != entries().end(), name.c_str());
    outcome.set("value", found->second.invoker(found->second.function, list));
  } catch (const std::bad_alloc&) {
    outcome.set("error", "out-of-memory: ");
  } catch (const std::length_error&) {
    outcome.set("error", "out-of-memory: ");
  } catch (const Error& error) {
    outcome.set("error", val::u8string(error.what()));
  } catch (const std::exception& error) {
    outcome.set("error", std::string("internal: ") + error.what());
  }
  outcome.set("handles", takeNewHandles());
  return outcome;
}

val stepJob(detail::Erased /*function*/, const val& list) {
  Job& job = *detail::Argument<Job&>(list[0]).stored;
  const bool finished = job.step();
  const Progress& progress = job.context.progress();
  val state = val::object();
  state.set("finished", finished);
  state.set("phase", val::u8string(progress.phase));
  state.set("done", progress.done);
  state.set("total", progress.total);
  state.set("loss", progress.loss);
  if (finished) state.set("result", job.result());
  return state;
}

}  // namespace

void detail::add(const char* name, Erased function, Invoker invoker) {
  // embind repeats its registrations on every thread that starts.
  if (!emscripten_is_main_runtime_thread()) return;
  require(entries().emplace(name, Entry{function, invoker}).second, name);
}

Context detail::readContext(const val& list) {
  return Context(list[0].as<unsigned>(), list[1].as<int>());
}

EMSCRIPTEN_BINDINGS(runtime) {
  emscripten::class_<Model>("Model").smart_ptr<std::shared_ptr<Model>>("ModelPtr");
  emscripten::function("call", &call);
  detail::add("stepJob", nullptr, stepJob);
}

}  // namespace shelfwise::bindings
