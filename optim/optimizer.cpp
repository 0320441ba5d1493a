// An optimiser's step, and its state in a file.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/optim/optimizer.hpp>
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/kernels/update.hpp>
#include <tapegrad/tensor/parallel.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <string>
#include <utility>

namespace tapegrad::optim {
namespace {

using kernels::Method;
using kernels::Update;
using kernels::UpdateRule;

const char* method_name(const UpdateRule& rule) {
  constexpr std::array names = {"SGD", "Adam", "AdamW", "RMSprop"};
  return names[static_cast<int>(rule.method)];
}

// PyTorch's names for the three running averages of an Update; null where the rule has none.
std::array<const char*, 3> moment_names(const UpdateRule& rule) {
  const char* velocity = rule.momentum != 0 ? "momentum_buffer" : nullptr;
  if (rule.method == Method::sgd) return {velocity, nullptr, nullptr};
  if (rule.method == Method::rmsprop) {
    return {velocity, "square_avg", rule.centered ? "grad_avg" : nullptr};
  }
  return {"exp_avg", "exp_avg_sq", rule.amsgrad ? "max_exp_avg_sq" : nullptr};
}

// Calls visit(name, option) for each option of the rule.
void for_each_option(auto& rule, const auto& visit) {
  visit("lr", rule.lr);
  visit("beta1", rule.beta1);
  visit("beta2", rule.beta2);
  visit("alpha", rule.alpha);
  visit("eps", rule.eps);
  visit("momentum", rule.momentum);
  visit("dampening", rule.dampening);
  visit("weight_decay", rule.weight_decay);
  visit("nesterov", rule.nesterov);
  visit("amsgrad", rule.amsgrad);
  visit("centered", rule.centered);
  visit("maximize", rule.maximize);
}

const UpdateRule& checked(const UpdateRule& rule) {
  const char* op = method_name(rule);
  for_each_option(rule, [&](const char* name, double value) {
    if (!std::isfinite(value) || value < 0) {
      fail(op, name, " must be finite and at least 0, but is ", value);
    }
  });
  if (rule.beta1 >= 1 || rule.beta2 >= 1) {
    fail(op, "betas must be below 1, but are ", rule.beta1, " and ", rule.beta2);
  }
  if (rule.alpha > 1) fail(op, "alpha must be at most 1, but is ", rule.alpha);
  if (rule.nesterov && (rule.momentum == 0 || rule.dampening != 0)) {
    fail(op, "nesterov needs a momentum above 0 and a dampening of 0");
  }
  return rule;
}

kernels::StepFactors factors_at(const UpdateRule& rule, int64_t t) {
  if (rule.method != Method::adam && rule.method != Method::adamw) return {t};
  const auto steps = static_cast<double>(t);
  return {t, 1 / (1 - std::pow(rule.beta1, steps)), 1 / std::sqrt(1 - std::pow(rule.beta2, steps))};
}

void run_kernel(const UpdateRule& rule, const Update& update, int64_t begin, int64_t end) {
  kernels::update_kernels(update.dtype)
      .by_method[static_cast<int>(rule.method)](rule, update, begin, end);
}

// Other threads have read the parameter since the last step, so it is claimed, a block at a time.
[[gnu::noinline]] void update_share(const UpdateRule& rule, const Update& update, Share share) {
  constexpr int64_t block = 2048;
  share.of(update.length, 64, [&](int64_t begin, int64_t end) {
    for (; begin < end; begin += block) {
      const int64_t count = std::min(block, end - begin);
      claim(advance(update.parameter, begin, update.dtype), count * size_of(update.dtype));
      run_kernel(rule, update, begin, begin + count);
    }
  });
}

// Each thread takes its share of every parameter, so the threads wake once for all of them.
void apply(const UpdateRule& rule, std::span<const Update> updates) {
  int64_t elements = 0;
  for (const Update& update : updates) elements += update.length;
  const double cycles_each = rule.method == Method::sgd ? 0.3 : 1;
  in_parallel(cycles_each * static_cast<double>(elements), [&rule, updates](Share share) {
    for (const Update& update : updates) {
      share.count == 1 ? run_kernel(rule, update, 0, update.length)
                       : update_share(rule, update, share);
    }
  });
}

std::string key_of(std::size_t slot, const char* name) {
  return "state." + std::to_string(slot) + "." + name;
}

}  // namespace

Optimizer::Optimizer(const Tensors& parameters, const UpdateRule& rule) : rule_(checked(rule)) {
  const char* op = method_name(rule);
  if (parameters.empty()) fail(op, "got no parameters; a module must register its own");
  std::set<const Node*> seen;
  for (const Tensor& parameter : parameters) {
    require_floating(op, parameter.dtype());
    if (!parameter.is_leaf()) {
      fail(op, "a parameter was computed by a recorded op; pass x.detach().requires_grad_()");
    }
    if (seen.insert(&parameter.node()).second) slots_.push_back({parameter});
  }
  updates_.resize(slots_.size());
}

void Optimizer::zero_grad() {
  for (const Slot& slot : slots_) slot.parameter.node().grad = Tensor();
}

void Optimizer::set_lr(double lr) {
  UpdateRule changed = rule_;
  changed.lr = lr;
  rule_ = checked(changed);
}

// All that can fail happens in the first loop, before any parameter changes.
[[gnu::flatten]] void Optimizer::step() {
  for (Slot& slot : slots_) {
    const Node& node = slot.parameter.node();
    if (node.grad.defined() && !(slot.fits(node.array) && slot.fits(node.grad.array()))) {
      prepare(slot);
    }
  }
  std::size_t count = 0;
  for (Slot& slot : slots_) {
    const Node& node = slot.parameter.node();
    if (!node.grad.defined()) continue;
    updates_[count++] = next_update(slot);
    if (!node.array.is_exclusive()) finish_with_view(slot, std::exchange(count, 0));
  }
  apply(rule_, {updates_.data(), count});
}

// Applies the `count` updates that wait. The last is of a view, which may overlap any other array,
// so it has the threads to itself.
[[gnu::noinline]] void Optimizer::finish_with_view(const Slot& slot, std::size_t count) const {
  apply(rule_, {updates_.data(), count - 1});
  apply(rule_, {&updates_[count - 1], 1});
  const Array& parameter = slot.parameter.array();
  if (!parameter.is_contiguous()) copy_into("step", parameter, slot.packed_parameter.array());
}

// Needed on the first step, after a change of dtype, and for strided tensors.
[[gnu::noinline]] void Optimizer::prepare(Slot& slot) const {
  const Array& parameter = slot.parameter.array();
  const Array& gradient = slot.parameter.node().grad.array();
  if (gradient.dtype() != parameter.dtype() || gradient.numel() != parameter.numel()) {
    fail(method_name(rule_), "a parameter is ", parameter.dtype(), parameter.shape(),
         " but its gradient is ", gradient.dtype(), gradient.shape(), "; call zero_grad() first");
  }
  slot.numel = -1;
  const auto names = moment_names(rule_);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == nullptr) continue;
    Tensor& moment = slot.moments[i];
    if (!moment.defined()) moment = zeros_like(slot.parameter);
    if (moment.dtype() != parameter.dtype()) moment = moment.to(parameter.dtype());
    if (moment.numel() != parameter.numel()) {
      fail(method_name(rule_), "a parameter changed from ", moment.shape(), " to ",
           parameter.shape(), "; make a new optimiser");
    }
  }
  if (!parameter.is_contiguous()) slot.packed_parameter = Tensor(copy_of(parameter));
  if (!gradient.is_contiguous()) slot.packed_gradient = Tensor(copy_of(gradient));
  slot.dtype = parameter.dtype();
  slot.numel = parameter.numel();
}

Update Optimizer::next_update(Slot& slot) {
  const Array& parameter = slot.parameter.array();
  const Array& gradient = slot.parameter.node().grad.array();
  const auto moment = [&](int i) {
    return slot.moments[i].defined() ? slot.moments[i].array().mutable_data() : nullptr;
  };
  if (++slot.steps != factors_.t) factors_ = factors_at(rule_, slot.steps);
  return {
      .parameter =
          (parameter.is_contiguous() ? parameter : slot.packed_parameter.array()).mutable_data(),
      .gradient = (gradient.is_contiguous() ? gradient : slot.packed_gradient.array()).data(),
      .velocity = moment(0),
      .square = moment(1),
      .extra = moment(2),
      .length = slot.numel,
      .dtype = slot.dtype,
      .factors = factors_};
}

StateDict Optimizer::state_of(const UpdateRule& rule, const std::vector<Slot>& slots) {
  StateDict state{.metadata = {{"method", method_name(rule)}}};
  for_each_option(rule, [&](const std::string& name, double value) {
    state.tensors["options." + name] = tensor(value, float64);
  });
  const auto names = moment_names(rule);
  for (std::size_t s = 0; s < slots.size(); ++s) {
    state.tensors[key_of(s, "step")] = tensor(slots[s].steps, int64);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == nullptr) continue;
      const Tensor& moment = slots[s].moments[i];
      state.tensors[key_of(s, names[i])] =
          moment.defined() ? moment : zeros_like(slots[s].parameter);
    }
  }
  return state;
}

StateDict Optimizer::state_dict() const { return state_of(rule_, slots_); }

// As in PyTorch, the saved options replace those that the optimiser was made with.
Stateful::Commit Optimizer::prepare_load(const StateDict& state) {
  const auto method = state.metadata.find("method");
  if (method == state.metadata.end() || method->second != method_name(rule_)) {
    fail(method_name(rule_), "the state was saved from ",
         method == state.metadata.end() ? "something that is not an optimiser" : method->second);
  }
  UpdateRule rule = rule_;
  for_each_option(rule, [&]<class T>(const std::string& name, T& value) {
    value = static_cast<T>(state.at("options." + name, {}).item());
  });
  std::vector<Slot> slots;
  for (const Slot& slot : slots_) slots.push_back({slot.parameter});
  check_layout(state, state_of(checked(rule), slots));

  const auto names = moment_names(rule);
  for (std::size_t s = 0; s < slots.size(); ++s) {
    slots[s].steps = state.count(key_of(s, "step"));
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == nullptr) continue;
      slots[s].moments[i] = Tensor(copy_of(state.tensors.at(key_of(s, names[i])).array()));
    }
  }
  return [this, rule, slots]() mutable {
    rule_ = rule;
    factors_ = {};
    slots_.swap(slots);
  };
}

}  // namespace tapegrad::optim
