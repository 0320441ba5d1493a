// The tree of modules, and everything that walks it.
#include <tapegrad/autograd/modes.hpp>
#include <tapegrad/nn/module.hpp>
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/stored.hpp>

#include <cstdlib>
#include <map>
#include <ostream>
#include <set>

#include <cxxabi.h>

namespace tapegrad::nn {

struct Module::State {
  bool training = true;
  Named<Tensor> parameters;
  Named<Tensor> buffers;
  Named<AnyModule> children;
  std::set<std::string> names;

  void claim(const char* op, const std::string& name) {
    if (name.empty() || name.find('.') != std::string::npos || !names.insert(name).second) {
      fail(op, "got the name '", name, "'; it must be new to this module, and have no dot");
    }
  }

  // Calls visit(state, prefix of its keys) for this module and then for each within it.
  template <class Visit>
  void walk(const Visit& visit, const std::string& prefix = "") {
    visit(*this, prefix);
    for (const auto& [name, child] : children) child.state_->walk(visit, prefix + name + ".");
  }

  // Parameters or buffers. A shared one comes under its first key.
  Named<Tensor> distinct(Named<Tensor> State::*kind) {
    Named<Tensor> named;
    std::set<const Node*> seen;
    walk([&](const State& state, const std::string& prefix) {
      for (const auto& [name, tensor] : state.*kind) {
        if (seen.insert(&tensor.node()).second) named.emplace_back(prefix + name, tensor);
      }
    });
    return named;
  }

  // Parameters and buffers. A shared one comes under each of its keys.
  Named<Tensor> all_tensors() {
    Named<Tensor> all;
    walk([&](const State& state, const std::string& prefix) {
      for (const auto& [name, tensor] : state.parameters) all.emplace_back(prefix + name, tensor);
      for (const auto& [name, tensor] : state.buffers) all.emplace_back(prefix + name, tensor);
    });
    return all;
  }
};

Module::Module() : state_(std::make_shared<State>()) {}

Tensor Module::register_parameter(const std::string& name, const Tensor& parameter) {
  require_floating("register_parameter", parameter.dtype());
  if (!parameter.is_leaf()) {
    fail("register_parameter", "'", name, "' was computed by a recorded op; detach() it first");
  }
  state_->claim("register_parameter", name);
  return state_->parameters.emplace_back(name, parameter.requires_grad_()).second;
}

Tensor Module::register_buffer(const std::string& name, const Tensor& buffer) {
  if (buffer.requires_grad()) {
    fail("register_buffer", "'", name, "' requires a gradient; detach() it first");
  }
  state_->claim("register_buffer", name);
  return state_->buffers.emplace_back(name, buffer).second;
}

void Module::add_child(const std::string& name, const AnyModule& child) {
  child.state_->walk([&](const State& state, const std::string& /*prefix*/) {
    if (&state == state_.get()) fail("register_module", "a module cannot contain itself");
  });
  state_->claim("register_module", name);
  state_->children.emplace_back(name, child);
}

Named<Tensor> Module::named_parameters() const { return state_->distinct(&State::parameters); }

Named<Tensor> Module::named_buffers() const { return state_->distinct(&State::buffers); }

Tensors Module::parameters() const {
  Tensors all;
  for (const auto& [name, parameter] : named_parameters()) all.push_back(parameter);
  return all;
}

int64_t Module::parameter_count() const {
  int64_t count = 0;
  for (const Tensor& parameter : parameters()) count += parameter.numel();
  return count;
}

const Named<AnyModule>& Module::named_children() const { return state_->children; }

void Module::train(bool on) const {
  set_training(on);
  for (const auto& [name, child] : state_->children) child.train(on);
}

bool Module::is_training() const { return state_->training; }

void Module::set_training(bool on) const { state_->training = on; }

void Module::zero_grad() const {
  for (const auto& [name, parameter] : state_->parameters) parameter.set_grad({});
  for (const auto& [name, child] : state_->children) child.zero_grad();
}

void Module::to(DType dtype) const {
  if (dtype == int64) fail("to", "parameters cannot be int64; use float32 or float64");
  struct Change {
    Tensor tensor;
    Tensor data;
    Tensor gradient;
  };
  const NoGrad no_grad;
  std::vector<Change> changes;  // all made first, in case memory runs out
  for (const auto& [name, tensor] : state_->all_tensors()) {
    if (tensor.dtype() == int64 || tensor.dtype() == dtype) continue;
    const Tensor gradient = tensor.grad();
    changes.push_back(
        {tensor, tensor.to(dtype), gradient.defined() ? gradient.to(dtype) : Tensor()});
  }
  for (const Change& change : changes) {
    change.tensor.set_data(change.data);
    change.tensor.set_grad(change.gradient);
  }
}

StateDict Module::state_dict() const {
  StateDict state;
  for (const auto& [name, tensor] : state_->all_tensors()) state.tensors[name] = tensor.detach();
  return state;
}

// A file may hold a shared tensor under any of its keys, as long as all that it holds agree.
Stateful::Commit Module::prepare_load(const StateDict& state) {
  const Named<Tensor> targets = state_->all_tensors();
  std::map<const Node*, std::string> source_keys;
  for (const auto& [name, target] : targets) {
    if (state.tensors.contains(name)) source_keys.emplace(&target.node(), name);
  }
  StateDict expected;
  for (const auto& [name, target] : targets) {
    if (state.tensors.contains(name) || !source_keys.contains(&target.node())) {
      expected.tensors[name] = target;
    }
  }
  check_layout(state, expected);

  std::map<Node*, Array> values;
  for (const auto& [name, target] : expected.tensors) {
    const Array value = converted(state.tensors.at(name).array(), target.dtype());
    const auto [earlier, is_first] = values.emplace(&target.node(), value);
    if (!is_first && bytes_of(earlier->second) != bytes_of(value)) {
      fail("state", "'", name, "' is shared in the model, but its copies here differ");
    }
  }
  return [values, owner = state_] {
    for (const auto& [target, value] : values) copy_into("load", target->array, value);
  };
}

std::string Module::describe() const {
  const char* mangled = typeid(*this).name();
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  const std::string name = demangled ? demangled.get() : mangled;
  const std::size_t colon = name.rfind(':', name.find('<'));
  return colon == std::string::npos ? name : name.substr(colon + 1);
}

namespace {

void print(std::ostream& out, const Module& module, const std::string& indent) {
  out << module.describe();
  const int64_t count = module.parameter_count();
  if (count > 0) out << ", " << std::to_string(count) << (count > 1 ? " parameters" : " parameter");
  for (const auto& [name, child] : module.named_children()) {
    out << '\n' << indent << name << ": ";
    print(out, child, indent + "  ");
  }
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Module& module) {
  print(out, module, "  ");
  return out;
}

std::string spell_call(const std::string& name, const std::vector<double>& arguments) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(9);
  text << name;
  for (std::size_t i = 0; i < arguments.size(); ++i) text << (i == 0 ? "(" : ", ") << arguments[i];
  return text.str() + (arguments.empty() ? "" : ")");
}

}  // namespace tapegrad::nn

void tapegrad::load(const nn::Module& model, const std::string& path) {
  // Loading writes only to the shared state, which a const handle may do.
  load(const_cast<Stateful&>(static_cast<const Stateful&>(model)), path);
}
