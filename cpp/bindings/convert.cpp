#include "bindings/convert.h"

#include <emscripten/bind.h>

#include <algorithm>
#include <utility>

namespace shelfwise::bindings {
namespace {

template <class Number>
val viewOf(const std::vector<Number>& values) {
  return val(emscripten::typed_memory_view(values.size(), values.data()));
}

template <class Number>
void readNumbers(const val& from, std::vector<Number>& to) {
  to.resize(from["length"].as<int>());
  viewOf(to).template call<void>("set", from);
}

std::optional<val>& newHandles() {
  static std::optional<val> handles;
  return handles;
}

}  // namespace

std::string takeName(std::string_view& names) {
  const std::string_view name = names.substr(0, names.find(", "));
  names.remove_prefix(std::min(name.size() + 2, names.size()));
  return std::string(name);
}

void read(const val& from, double& to) {
  require(from.isNumber(), "an argument is a number");
  to = from.as<double>();
}

void read(const val& from, float& to) {
  double number = 0;
  read(from, number);
  to = static_cast<float>(number);
}

void read(const val& from, int& to) {
  double number = 0;
  read(from, number);
  require(number >= -0x1p31 && number < 0x1p31, "an argument fits an int");
  to = static_cast<int>(number);
}

void read(const val& from, bool& to) { to = from.isTrue(); }
void read(const val& from, Floats& to) { readNumbers(from, to); }
void read(const val& from, Ints& to) { readNumbers(from, to); }

void read(const val& from, Matrix& to) {
  read<Matrix>(from, to);
  require(to.values.size() == cellCount(to.rows, to.columns), "a matrix fills its shape");
}

void read(const val& from, SparseMatrix& to) {
  read<SparseMatrix>(from, to);
  require(to.isWellFormed(), "a sparse matrix is well formed");
}

void read(const val& from, Tensors& to) {
  const val names = val::global("Object").call<val>("keys", from);
  for (int i = 0, count = names["length"].as<int>(); i < count; ++i) {
    const val source = from[names[i]];
    const val data = source["data"];
    Tensor& tensor = to.all()[names[i].as<std::string>()];
    read(source["shape"], tensor.shape);
    tensor.isFloat = data.instanceof(val::global("Float32Array"));
    if (tensor.isFloat) {
      read(data, tensor.floats);
    } else {
      read(data, tensor.ints);
    }
  }
}

std::shared_ptr<Model> readModel(const val& from) { return from.as<std::shared_ptr<Model>>(); }

val write(const Floats& from) { return viewOf(from).call<val>("slice"); }
val write(const Ints& from) { return viewOf(from).call<val>("slice"); }

val write(const Tensors& from) {
  val object = val::object();
  for (const auto& [name, tensor] : from.all()) {
    val entry = val::object();
    entry.set("shape", write(tensor.shape));
    entry.set("data", tensor.isFloat ? write(tensor.floats) : write(tensor.ints));
    entry.set("mayRound", tensor.mayRound);
    object.set(name, entry);
  }
  return object;
}

val writeModel(const std::shared_ptr<const Model>& from) {
  if (!from) return val::undefined();
  val handle(std::const_pointer_cast<Model>(from));
  auto& handles = newHandles();
  if (!handles) handles = val::array();
  handles->call<void>("push", handle);
  return handle;
}

val takeNewHandles() {
  return std::exchange(newHandles(), std::nullopt).value_or(val::undefined());
}

}  // namespace shelfwise::bindings
