// Module: a function with named parameters, named children and a mode.
#pragma once

#include <tapegrad/autograd/state.hpp>
#include <tapegrad/autograd/tensor.hpp>

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

namespace tapegrad::nn {

class AnyModule;

/// Things with their names, in the order of registration.
template <class T>
using Named = std::vector<std::pair<std::string, T>>;

/// The base of every layer and model. It is a handle: a copy shares its parameters and its mode.
class Module : public Stateful {
 public:
  /// What the module computes. Override it.
  [[nodiscard]] virtual Tensor forward(const Tensor& x) const = 0;
  /// Calls `forward`.
  [[nodiscard]] Tensor operator()(const Tensor& x) const { return forward(x); }

  /// Every parameter, its children's too. A shared one comes once.
  [[nodiscard]] Tensors parameters() const;
  /// The same under PyTorch's keys, such as "0.weight".
  [[nodiscard]] Named<Tensor> named_parameters() const;
  /// Every buffer under its key, its children's too.
  [[nodiscard]] Named<Tensor> named_buffers() const;
  /// The number of elements in all parameters.
  [[nodiscard]] std::int64_t parameter_count() const;
  /// The modules registered directly in this one.
  [[nodiscard]] const Named<AnyModule>& named_children() const;

  /// Sets the mode of this module and all within it. A new module is in training mode.
  void train(bool on = true) const;
  /// The same as `train(false)`.
  void eval() const { train(false); }
  /// Whether the module is in training mode.
  [[nodiscard]] bool is_training() const;
  /// Sets the mode of this module alone, not of its children.
  void set_training(bool on) const;

  /// Converts parameters, their gradients and floating-point buffers, in place.
  void to(DType dtype) const;
  /// Makes the gradient of every parameter undefined.
  void zero_grad() const;

  /// The module's line when printed, such as "Linear(2, 8)". By default, the name of its class.
  [[nodiscard]] virtual std::string describe() const;

  [[nodiscard]] StateDict state_dict() const override;
  [[nodiscard]] Commit prepare_load(const StateDict& state) override;

 protected:
  Module();
  // A move copies, so that no module is ever left without its state.
  Module(const Module&) = default;
  Module& operator=(const Module&) = default;

  /// Makes `parameter` require a gradient, and has it trained and saved. Returns it.
  Tensor register_parameter(const std::string& name, const Tensor& parameter);
  /// Has `buffer` saved and converted with the module, but not trained. Returns it.
  Tensor register_buffer(const std::string& name, const Tensor& buffer);
  /// Makes `child` part of this module. Returns it.
  template <std::derived_from<Module> M>
  M register_module(const std::string& name, const M& child) {
    add_child(name, child);
    return child;
  }

 private:
  struct State;
  void add_child(const std::string& name, const AnyModule& child);

  std::shared_ptr<State> state_;
};

/// Holds a copy of a module of any type, as `std::function` holds any function.
class AnyModule final : public Module {
 public:
  template <std::derived_from<Module> M>
  AnyModule(const M& module)  // NOLINT(google-explicit-constructor)
      : Module(module), held_(std::make_shared<const M>(module)) {
    if (typeid(module) != typeid(M)) {
      fail("AnyModule", "a copy of ", module.describe(),
           " through its base class would lose its forward; pass it as its own type");
    }
  }
  AnyModule(const AnyModule&) = default;
  AnyModule& operator=(const AnyModule&) = default;

  /// The module inside, as in `model[0].as<nn::Linear>().weight`. Throws if it has another type.
  template <std::derived_from<Module> M>
  [[nodiscard]] const M& as() const {
    const auto* module = dynamic_cast<const M*>(held_.get());
    if (module == nullptr) fail("as", "the module is ", describe(), ", not the type asked for");
    return *module;
  }

  [[nodiscard]] Tensor forward(const Tensor& x) const override { return held_->forward(x); }
  [[nodiscard]] std::string describe() const override { return held_->describe(); }

 private:
  std::shared_ptr<const Module> held_;
};

/// Lists the layers and their parameter counts.
std::ostream& operator<<(std::ostream& out, const Module& module);

/// Spells a call for `describe`: `spell_call("Linear", {2, 8})` is "Linear(2, 8)".
[[nodiscard]] std::string spell_call(const std::string& name, const std::vector<double>& arguments);

}  // namespace tapegrad::nn

namespace tapegrad {

/// Reads a safetensors file into the parameters of `model`, in place: all of them, or none.
void load(const nn::Module& model, const std::string& path);

}  // namespace tapegrad
