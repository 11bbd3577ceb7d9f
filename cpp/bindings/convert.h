#pragma once

#include <emscripten/val.h>

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/error.h"
#include "core/matrix.h"
#include "core/sparse_matrix.h"
#include "core/tensors.h"

// Values cross by copy, so JavaScript never holds a view of the heap:
//   numbers, bool, enums (as their number)    Floats ↔ Float32Array, Ints ↔ Int32Array (or arrays)
//   std::vector<T> ↔ an array                 std::optional<T> ↔ T or undefined
//   SHELFWISE_FIELDS ↔ a plain object         Tensors ↔ an object of { shape, data, mayRound }
// Only a shared_ptr to a Model crosses as a handle.

namespace shelfwise::bindings {

using emscripten::val;

/// Takes the first name off a list that SHELFWISE_FIELDS made.
std::string takeName(std::string_view& names);

/// Copies the members of a struct to or from an object.
struct Fields {
  val object;
  bool reading;

  template <class... Members>
  void operator()(std::string_view names, Members&... members) {
    (copy(takeName(names), members), ...);
  }
  template <class Member>
  void copy(const std::string& name, Member& member);
};

void read(const val& from, bool& to);
void read(const val& from, int& to);
void read(const val& from, float& to);
void read(const val& from, double& to);
void read(const val& from, Floats& to);
void read(const val& from, Ints& to);
void read(const val& from, SparseMatrix& to);
void read(const val& from, Matrix& to);
void read(const val& from, Tensors& to);
std::shared_ptr<Model> readModel(const val& from);

val write(const Floats& from);
val write(const Ints& from);
val write(const Tensors& from);
val writeModel(const std::shared_ptr<const Model>& from);
/// The handles written since the last time, which the caller in JavaScript now owns.
val takeNewHandles();

template <class T, template <class...> class Template>
constexpr bool kIsA = false;
template <template <class...> class Template, class... Args>
constexpr bool kIsA<Template<Args...>, Template> = true;

template <class T>
void read(const val& from, T& to) {
  if constexpr (std::is_enum_v<T>) {
    int number = 0;
    read(from, number);
    to = static_cast<T>(number);
  } else if constexpr (kIsA<T, std::optional>) {
    if (!from.isUndefined()) read(from, to.emplace());
  } else if constexpr (kIsA<T, std::vector>) {
    to.resize(from["length"].as<int>());
    for (int i = 0; i < sizeOf(to); ++i) read(from[i], to[i]);
  } else if constexpr (kIsA<T, std::shared_ptr>) {
    to = std::dynamic_pointer_cast<typename T::element_type>(readModel(from));
    require(to != nullptr, "a handle is of the expected type");
  } else {
    Fields fields{from, true};
    to.visitFields(fields);
  }
}

template <class T>
val write(const T& from) {
  if constexpr (std::is_arithmetic_v<T>) {
    return val(from);
  } else if constexpr (std::is_enum_v<T>) {
    return val(static_cast<int>(from));
  } else if constexpr (kIsA<T, std::optional>) {
    return from ? write(*from) : val::undefined();
  } else if constexpr (kIsA<T, std::vector>) {
    val array = val::array();
    for (int i = 0; i < sizeOf(from); ++i) array.set(i, write(from[i]));
    return array;
  } else if constexpr (kIsA<T, std::shared_ptr>) {
    return writeModel(from);
  } else {
    Fields fields{val::object(), false};
    const_cast<T&>(from).visitFields(fields);  // Writing only reads the members.
    return fields.object;
  }
}

template <class Member>
void Fields::copy(const std::string& name, Member& member) {
  if (reading) {
    const val value = object[name.c_str()];
    require(kIsA<Member, std::optional> || !value.isUndefined(), name.c_str());
    read(value, member);
  } else {
    object.set(name.c_str(), write(member));
  }
}

}  // namespace shelfwise::bindings
