// Records a user's forward and backward as one op, and checks what each of them returns.
#include <tapegrad/autograd/custom_op.hpp>
#include <tapegrad/autograd/record.hpp>

#include <memory>
#include <utility>

namespace tapegrad {
namespace {

// A copy of a handle names the same data, so `Tensor r = in[0]; r *= 2;` overwrites the input.
std::uint32_t count_writes(const Tensors& tensors) {
  std::uint32_t sum = 0;
  for (const Tensor& tensor : tensors) sum += tensor.node().version();
  return sum;
}

// The forward sees detached inputs, so only a tensor that it captured can make its result recorded.
Array run_forward(const std::string& name, const Tensors& inputs, const ForwardRule& forward) {
  Tensors detached;
  for (const Tensor& input : inputs) detached.push_back(input.detach());
  const ModeGuard may_read_numbers(&Modes::inside_recorded_rule, false);
  const ModeGuard checked_as_one_op(&Modes::detecting_anomalies, false);
  const std::uint32_t writes = count_writes(inputs);
  const Tensor value = forward(detached);
  if (count_writes(inputs) != writes) {
    fail(name, "the forward wrote to one of its inputs; write to a clone() of it");
  }
  if (!value.defined()) fail(name, "the forward returned an undefined tensor");
  if (value.requires_grad() && is_grad_enabled()) {
    fail(name,
         "the forward used a tensor that requires a gradient but is not an input, so that gradient "
         "would be lost; list it among the inputs, or detach() it");
  }
  return value.array();
}

// The rule gets a g of its own, which it may overwrite or read as a span.
Tensors run_backward(const std::string& name, const Backward& pass, const BackwardRule& backward) {
  const Tensors inputs(pass.x.begin(), pass.x.end());
  const auto count_all = [&] { return count_writes(inputs) + pass.y.node().version(); };
  const std::uint32_t writes = count_all();
  Tensors gradients = backward(inputs, pass.y, pass.g.is_exclusive() ? pass.g : pass.g.clone());
  if (count_all() != writes) {
    fail(name, "the rule wrote to an input or to the output; write to a clone() of it");
  }
  if (gradients.size() != inputs.size()) {
    fail(name, "the rule gave ", gradients.size(), " gradients for ", inputs.size(),
         " inputs; return one for each");
  }
  return gradients;
}

void check_gradient_of(const std::string& name, std::size_t i, const Tensor& input,
                       const Tensor& gradient) {
  if (!gradient.defined()) {
    fail(name, "the rule gave no gradient for input ", i, "; return zeros_like(input) if it is 0");
  }
  if (gradient.shape() != input.shape() || gradient.dtype() != input.dtype()) {
    fail(name, "input ", i, " is ", input.dtype(), ' ', input.shape(), " but the rule gave it a ",
         gradient.dtype(), ' ', gradient.shape(), " gradient; if it was broadcast, use sum_to");
  }
}

}  // namespace

Tensor custom_op(const std::string& name, const Tensors& inputs, const ForwardRule& forward,
                 BackwardRule backward) {
  if (!forward || !backward) fail(name, "custom_op needs both a forward and a backward function");
  Array value = run_forward(name, inputs, forward);
  if (value.dtype() == int64) return Tensor(std::move(value));

  auto held_name = std::make_unique<const std::string>(name);  // it stays put as the rule moves
  const char* label = held_name->c_str();
  auto rule = [name = std::move(held_name), backward = std::move(backward)](Backward& pass) {
    const Tensors gradients = run_backward(*name, pass, backward);
    for (std::size_t i = 0; i < gradients.size(); ++i) {
      if (!pass.needs(i)) continue;
      check_gradient_of(*name, i, pass.x[i], gradients[i]);
      pass.give(i, gradients[i]);
    }
  };
  return record_many(label, std::move(value), inputs, Saves::inputs_and_output, std::move(rule));
}

}  // namespace tapegrad
