// Joins tensors and stateful objects to the file formats in tensor/.
#include <tapegrad/autograd/state.hpp>
#include <tapegrad/tensor/npy.hpp>
#include <tapegrad/tensor/safetensors.hpp>

#include <utility>

namespace tapegrad {
namespace {

constexpr const char* version_key = "tapegrad_format";
constexpr const char* version = "1";

std::string first_names(const StateDict& state) {
  std::string names;
  int count = 0;
  for (const auto& [name, tensor] : state.tensors) {
    if (++count > 6) return names + ", ...";
    names.append(count > 1 ? ", '" : "'").append(name).append("'");
  }
  return count > 0 ? names : "no tensors";
}

}  // namespace

const Tensor& StateDict::at(const std::string& name, const Shape& shape) const {
  const auto found = tensors.find(name);
  if (found == tensors.end()) {
    fail("state", "'", name, "' is missing; it has ", first_names(*this));
  }
  if (found->second.shape() != shape) {
    fail("state", "'", name, "' is ", found->second.shape(), " but should be ", shape);
  }
  return found->second;
}

int64_t StateDict::count(const std::string& name) const {
  const int64_t value = at(name, {}).span<int64_t>()[0];
  if (value < 0 || value > int64_t{1} << 53) fail("state", "'", name, "' cannot be ", value);
  return value;
}

void Stateful::check_layout(const StateDict& state, const StateDict& expected) {
  for (const auto& [name, tensor] : expected.tensors) {
    const DType dtype = state.at(name, tensor.shape()).dtype();
    if ((dtype == int64) != (tensor.dtype() == int64)) {
      fail("state", "'", name, "' is ", dtype, " but should be ", tensor.dtype());
    }
  }
  for (const auto& [name, tensor] : state.tensors) {
    if (!expected.tensors.contains(name)) {
      fail("state", "'", name, "' is unexpected; it should have ", first_names(expected));
    }
  }
}

void save(const StateDict& state, const std::string& path) {
  Safetensors contents{{}, state.metadata};
  contents.metadata[version_key] = version;
  for (const auto& [name, tensor] : state.tensors) contents.arrays[name] = tensor.array();
  write_safetensors(contents, path);
}

void save(const Stateful& object, const std::string& path) { save(object.state_dict(), path); }

StateDict load(const std::string& path) {
  Safetensors contents = read_safetensors(path);
  const auto found = contents.metadata.find(version_key);  // other programs write none
  if (found != contents.metadata.end() && found->second != version) {
    fail("load", "'", path, "' has format version ", found->second, ", but this tapegrad reads ",
         version, "; upgrade tapegrad");
  }
  StateDict state{.metadata = std::move(contents.metadata)};
  for (auto& [name, array] : contents.arrays) state.tensors[name] = Tensor(std::move(array));
  return state;
}

void load(Stateful& object, const std::string& path) {
  const StateDict state = load(path);
  try {
    object.load_state_dict(state);
  } catch (const Error& error) {
    fail("load", "'", path, "' does not fit what it is loaded into: ", error.what());
  }
}

void save_npy(const Tensor& x, const std::string& path) { write_npy(x.array(), path); }

Tensor load_npy(const std::string& path) { return Tensor(read_npy(path)); }

}  // namespace tapegrad
