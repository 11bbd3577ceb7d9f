#pragma once

#include <emscripten/bind.h>

#include <string>
#include <string_view>

#include "bindings/convert.h"
#include "core/context.h"

// In place of invoke.h: writes down each binding's TypeScript type, by the rules of convert.h.

namespace shelfwise::bindings::detail {

/// Adds a line to a TypeScript interface, unless it has that line.
void declare(const std::string& interface, const std::string& member);
/// "Bags" for the `__PRETTY_FUNCTION__` of `typeOf<shelfwise::Bags>`.
std::string nameIn(std::string_view signature);

template <class T>
std::string typeOf();

struct FieldTypes {
  std::string interface;

  template <class... Members>
  void operator()(std::string_view names, Members&... /*members*/) {
    (declare(interface,
             takeName(names) + (kIsA<Members, std::optional> ? "?: " : ": ") + typeOf<Members>()),
     ...);
  }
};

template <class T>
std::string typeOf() {
  if constexpr (std::is_void_v<T>) {
    return "undefined";
  } else if constexpr (std::is_same_v<T, bool>) {
    return "boolean";
  } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    return "number";
  } else if constexpr (std::is_same_v<T, Floats>) {
    return "Float32Array";
  } else if constexpr (std::is_same_v<T, Ints>) {
    return "Int32Array";
  } else if constexpr (std::is_base_of_v<Model, T> || kIsA<T, std::shared_ptr>) {
    return "Handle";
  } else if constexpr (kIsA<T, std::optional>) {
    return typeOf<typename T::value_type>() + " | undefined";
  } else if constexpr (kIsA<T, std::vector>) {
    return "(" + typeOf<typename T::value_type>() + ")[]";
  } else if constexpr (std::is_same_v<T, Tensors> || std::is_same_v<T, Matrix> ||
                       std::is_same_v<T, SparseMatrix>) {
    return nameIn(__PRETTY_FUNCTION__);  // web/core/arrays.ts has these.
  } else {
    FieldTypes fields{nameIn(__PRETTY_FUNCTION__)};
    T().visitFields(fields);
    return fields.interface;
  }
}

template <class Result, class... Parameters>
std::string signatureOf(const char* name) {
  std::string list;
  ((list += "Given<" + typeOf<std::remove_cvref_t<Parameters>>() + ">, "), ...);
  return "\"" + std::string(name) + "\"(...args: [" + list + "]): " + typeOf<Result>();
}

template <class Result, class... Parameters>
void addFunction(const char* name, Result (* /*function*/)(Parameters...)) {
  declare("NativeFunctions", signatureOf<Result, Parameters...>(name));
}

template <class Result, class... Parameters>
void addTask(const char* name, Task<Result> (* /*function*/)(Context&, Parameters...)) {
  declare("NativeTasks", signatureOf<Result, Parameters...>(name));
}

}  // namespace shelfwise::bindings::detail
