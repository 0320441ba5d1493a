// Saving and loading: the state of a model, an optimiser or a whole run, as named tensors.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

#include <functional>
#include <map>
#include <string>

namespace tapegrad {

/// What a safetensors file holds: named tensors, and named UTF-8 strings.
struct StateDict {
  std::map<std::string, Tensor> tensors = {};
  std::map<std::string, std::string> metadata = {};

  /// The tensor of that name. Throws if there is none, or if it has another shape.
  [[nodiscard]] const Tensor& at(const std::string& name, const Shape& shape) const;
  /// The rank-0 int64 tensor of that name, as a number. Throws unless it is between 0 and 2^53.
  [[nodiscard]] int64_t count(const std::string& name) const;
};

/// Anything that `save` and `load` work on: a module, an optimiser, a schedule, a checkpoint.
class Stateful {
 public:
  /// Finishes a load. It cannot fail.
  using Commit = std::function<void()>;

  virtual ~Stateful() = default;

  /// The current state. As in PyTorch, its tensors share memory with this object's.
  [[nodiscard]] virtual StateDict state_dict() const = 0;

  /// Copies `state` in. If a name or shape does not match, throws and changes nothing.
  void load_state_dict(const StateDict& state) { prepare_load(state)(); }

  /// The first half of a load: checks and converts everything, and changes nothing.
  [[nodiscard]] virtual Commit prepare_load(const StateDict& state) = 0;

 protected:
  /// Throws unless `state` has the same tensor names and shapes as `expected`.
  static void check_layout(const StateDict& state, const StateDict& expected);
};

/// Writes a safetensors file. If that fails, throws and leaves any older file whole.
void save(const StateDict& state, const std::string& path);
/// Writes `object.state_dict()` as a safetensors file.
void save(const Stateful& object, const std::string& path);

/// Reads a safetensors file. 16-bit floats become float32; integers and bools become int64.
[[nodiscard]] StateDict load(const std::string& path);
/// Reads a safetensors file into `object`, in place: all of it, or nothing.
void load(Stateful& object, const std::string& path);

/// Writes a NumPy file. If that fails, throws and leaves any older file whole.
void save_npy(const Tensor& x, const std::string& path);
/// Reads a NumPy file. float16 becomes float32; integers and bools become int64.
[[nodiscard]] Tensor load_npy(const std::string& path);

}  // namespace tapegrad
