// How an op joins the graph. Every op computes its value, and hands `record` a backward rule:
//
//   return record("mul", product, {a, b}, Saves::inputs, [](Backward& pass) {
//     if (pass.needs(0)) pass.give(0, pass.g * pass.x[1]);
//     if (pass.needs(1)) pass.give(1, pass.g * pass.x[0]);
//   });
//
// A rule is made of ops, so it can itself be recorded, and that gives derivatives of any order.
// When `is_grad_enabled()` is false inside a rule, it may call a fused kernel instead.
#pragma once

#include <tapegrad/autograd/modes.hpp>
#include <tapegrad/autograd/tensor.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace tapegrad {

// Which values a rule reads. Writing to one of them before backward is an error.
enum class Saves : std::uint8_t { nothing, first_input, inputs, output, inputs_and_output };

// A bit for each of an op's first inputs that required no gradient when it ran. Asking for one
// later cannot change that, since other ops that read the input then may have gone unrecorded.
struct Constants {
  static constexpr std::size_t capacity = 4;
  unsigned bits;

  [[nodiscard]] bool has(std::size_t i) const { return i < capacity && (bits >> i & 1) != 0; }
};

// What a rule is given: the op's inputs x, its output y, and the gradient g that arrived at y.
struct Backward {
  std::span<const Tensor> x;
  const Tensor& y;
  const Tensor& g;
  Constants constants;

  // Whether anyone is waiting for input i's gradient. A rule runs only if some input is needed.
  [[nodiscard]] bool needs(std::size_t i) const {
    return !constants.has(i) && x[i].node().mark.needs_gradient(y.node().mark.tape);
  }

  // Adds to input i's gradient. If that input was broadcast, the gradient is summed to its shape.
  void give(std::size_t i, Tensor gradient) const {
    Node& input = x[i].node();
    const bool fits =
        gradient.shape() == input.array.shape() && gradient.dtype() == input.array.dtype();
    if (!fits || input.mark.gradient.defined()) return add_to(x[i], std::move(gradient));
    input.mark.gradient = std::move(gradient);
  }

  // Input i's gradient so far, if a rule may add to it in place, and otherwise null. An op that
  // reads a small part of its input then costs that part, and not the whole, in backward too.
  [[nodiscard]] const Array* sum_so_far(std::size_t i) const {
    const Tensor& sum = x[i].node().mark.gradient;
    return !is_grad_enabled() && sum.defined() && sum.is_exclusive() ? &sum.array() : nullptr;
  }

  // A tensor shaped like g for an elementwise kernel's result: g itself, if no one else needs it.
  // The rule must not read g after that kernel.
  [[nodiscard]] Tensor spare() const {
    return g.is_exclusive() && !g.requires_grad() ? g : Tensor("backward", g.shape(), g.dtype());
  }

 private:
  static void add_to(const Tensor& input, Tensor gradient);
};

// One recorded op: its inputs and its rule.
struct Op : pool::Pooled {
  static constexpr std::size_t max_inputs = 1 << 24;

  Op() = default;
  Op(const Op&) = delete;
  Op& operator=(const Op&) = delete;
  virtual ~Op() = default;

  virtual void backward(Backward& pass) const = 0;
  [[nodiscard]] std::span<const Tensor> inputs() const { return {first_input, input_count}; }

  // Versions only grow, so their sum changes if any saved value is written.
  [[nodiscard]] std::uint32_t sum_of_versions(const Node& output) const {
    const bool with_output = saves == Saves::output || saves == Saves::inputs_and_output;
    std::uint32_t sum = with_output ? output.version() : 0;
    if (saves == Saves::nothing || saves == Saves::output) return sum;
    if (saves == Saves::first_input) return first_input->node().version();
    for (const Tensor& input : inputs()) sum += input.node().version();
    return sum;
  }

  // `remember` sets these.
  const char* name;
  const Tensor* first_input;
  std::uint32_t input_count : 24;
  Saves saves : 4;
  std::uint32_t constants : Constants::capacity;
  std::uint32_t recorded_versions;
};

template <class Inputs, class Rule>
struct OpWithRule final : Op {
  OpWithRule(const auto& copy_inputs, Rule&& backward_rule)
      : rule(std::move(backward_rule)), held(copy_inputs()) {}
  void backward(Backward& pass) const override { rule(pass); }

  [[no_unique_address]] Rule rule;
  Inputs held;
};

// Makes an op of `rule` and the inputs that `copy_inputs` returns. `output` then owns it.
template <class Rule>
void remember(const Tensor& output, const char* name, const auto& copy_inputs, unsigned constants,
              Saves saves, Rule rule) {
  Node& node = output.node();
  auto* op = new OpWithRule<decltype(copy_inputs()), Rule>(copy_inputs, std::move(rule));
  op->name = name;
  op->first_input = op->held.data();
  op->input_count = static_cast<std::uint32_t>(op->held.size());
  op->saves = saves;
  op->constants = constants;
  op->recorded_versions = op->sum_of_versions(node);
  node.op = op;
  node.requires_grad = true;
}

// Throws if `value` is not finite. `what` is "value" or "gradient".
[[gnu::cold]] void check_finite(const char* op, const char* what, const Tensor& value,
                                std::span<const Tensor> inputs);

// Names an input without copying its handle, which is needed only if the op is recorded.
struct Input {
  Input(const Tensor& input) : tensor(input) {}
  const Tensor& tensor;
};

template <std::size_t count>
using InputList = Input[count];  // NOLINT(modernize-avoid-c-arrays): braces deduce its length

// Returns `output`, a new tensor. If a gradient can flow to an input, it remembers the rule.
// The rule must not capture the output, which would then own itself; it is given as `pass.y`.
template <std::size_t count, class Rule>
Tensor record(const char* name, Tensor output, const InputList<count>& inputs, Saves saves,
              Rule rule) {
  const auto handles = [&] {
    return [&]<std::size_t... i>(std::index_sequence<i...>) {
      return std::array<Tensor, count>{inputs[i].tensor...};
    }
    (std::make_index_sequence<count>{});
  };
  if (modes.detecting_anomalies) check_finite(name, "value", output, handles());

  static_assert(count <= Constants::capacity);
  unsigned constants = 0;
  for (std::size_t i = 0; i < count; ++i)
    constants |= unsigned{!inputs[i].tensor.requires_grad()} << i;
  const bool gradient_flows = constants != (1U << count) - 1;
  if (gradient_flows && modes.recording) {
    remember(output, name, handles, constants, saves, std::move(rule));
  }
  return output;
}

// The same for a value that is not yet a tensor.
template <std::size_t count, class Rule>
Tensor record(const char* name, Array&& value, const InputList<count>& inputs, Saves saves,
              Rule rule) {
  return record(name, Tensor(std::move(value)), inputs, saves, std::move(rule));
}

// The same for any number of inputs.
template <class Rule>
Tensor record_many(const char* name, Array&& value, const Tensors& inputs, Saves saves, Rule rule) {
  if (inputs.size() >= Op::max_inputs)
    fail(name, "got ", inputs.size(), " inputs; use fewer than ", Op::max_inputs);
  Tensor output(std::move(value));
  if (modes.detecting_anomalies) check_finite(name, "value", output, inputs);

  bool gradient_flows = false;
  for (const Tensor& input : inputs) gradient_flows |= input.requires_grad();
  if (gradient_flows && modes.recording) {
    Tensors held = inputs;
    unsigned constants = 0;
    for (std::size_t i = 0; i < held.size(); ++i) {
      if (held[i].requires_grad()) continue;
      if (i < Constants::capacity) {
        constants |= 1U << i;
      } else {
        held[i] = held[i].detach();  // a handle that nobody can ask a gradient for
      }
    }
    const auto handles = [&] { return std::move(held); };
    remember(output, name, handles, constants, saves, std::move(rule));
  }
  return output;
}

}  // namespace tapegrad
