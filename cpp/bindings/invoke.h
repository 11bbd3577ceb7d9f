#pragma once

#include <emscripten/bind.h>

#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include "bindings/convert.h"
#include "core/context.h"
#include "core/task.h"

namespace shelfwise::bindings {

/// A task with its context and arguments, which JavaScript steps through.
class Job : public Model {
 public:
  virtual bool step() = 0;
  virtual val result() = 0;
  Tensors tensors() const override { return {}; }

  Context context;
};

namespace detail {

/// Owns an argument. A model that is taken by reference is kept alive through its handle.
template <class Parameter, class Plain = std::remove_cvref_t<Parameter>>
struct Argument {
  static constexpr bool kIsModel = std::is_base_of_v<Model, Plain>;

  explicit Argument(const val& from) { read(from, stored); }
  Parameter pass() {
    if constexpr (kIsModel) {
      return *stored;
    } else {
      return static_cast<Parameter&&>(stored);
    }
  }

  std::conditional_t<kIsModel, std::shared_ptr<Plain>, Plain> stored{};
};

template <class... Parameters>
std::tuple<Argument<Parameters>...> readArguments([[maybe_unused]] const val& list, int first) {
  return std::tuple<Argument<Parameters>...>{Argument<Parameters>(list[first++])...};
}

template <class Produce>
val writeResult(Produce produce) {
  if constexpr (std::is_void_v<decltype(produce())>) {
    produce();
    return val::undefined();
  } else {
    return write(produce());
  }
}

template <class Result, class... Parameters>
class BoundJob final : public Job {
 public:
  BoundJob(Task<Result> (*function)(Context&, Parameters...), const val& list)
      : arguments_(readArguments<Parameters...>(list, 2)),
        task_(std::apply([&](auto&... each) { return function(context, each.pass()...); },
                         arguments_)) {}

  bool step() override { return task_.step(); }
  val result() override {
    return writeResult([&] { return task_.result(); });
  }

 private:
  std::tuple<Argument<Parameters>...> arguments_;
  Task<Result> task_;
};

using Erased = void (*)();
using Invoker = val (*)(Erased function, const val& list);
void add(const char* name, Erased function, Invoker invoker);

/// Reads the seed and the thread count, which come before a task's own arguments.
Context readContext(const val& list);

template <class Result, class... Parameters>
void addFunction(const char* name, Result (*function)(Parameters...)) {
  using Pointer = decltype(function);
  add(name, reinterpret_cast<Erased>(function), [](Erased erased, const val& list) {
    auto arguments = readArguments<Parameters...>(list, 0);
    const auto invoke = [&](auto&... each) -> Result {
      return reinterpret_cast<Pointer>(erased)(each.pass()...);
    };
    return writeResult([&]() -> Result { return std::apply(invoke, arguments); });
  });
}

template <class Result, class... Parameters>
void addTask(const char* name, Task<Result> (*function)(Context&, Parameters...)) {
  using Pointer = decltype(function);
  add(name, reinterpret_cast<Erased>(function), [](Erased erased, const val& list) {
    const std::shared_ptr<Job> job(
        static_cast<Job*>(new BoundJob(reinterpret_cast<Pointer>(erased), list)));
    job->context = readContext(list);
    return writeModel(job);
  });
}

}  // namespace detail

}  // namespace shelfwise::bindings
