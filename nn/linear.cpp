// Linear: its first weights, and its call to functional::linear.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/nn/functional.hpp>
#include <tapegrad/nn/init.hpp>
#include <tapegrad/nn/linear.hpp>

#include <cmath>

namespace tapegrad::nn {

Linear::Linear(Integer in, Integer out, Flag bias) {
  if (in < 1 || out < 1) fail("Linear", "sizes must be positive, but got ", Shape{in, out});
  const double bound = 1 / std::sqrt(static_cast<double>(in));
  weight = registered_weight_ = register_parameter("weight", empty({out, in}));
  init::uniform_(weight, -bound, bound);
  if (bias) {
    this->bias = registered_bias_ = register_parameter("bias", empty({out}));
    init::uniform_(this->bias, -bound, bound);
  }
}

Tensor Linear::forward(const Tensor& x) const {
  if (!weight.is_same(registered_weight_) || !bias.is_same(registered_bias_)) {
    fail("Linear",
         "a weight or bias assigned with = would be neither trained nor saved; write "
         "weight.copy_(values) under NoGrad");
  }
  return functional::linear(x, weight, bias);
}

std::string Linear::describe() const {
  return "Linear(" + std::to_string(weight.size(1)) + ", " + std::to_string(weight.size(0)) +
         (bias.defined() ? ")" : ", no bias)");
}

}  // namespace tapegrad::nn
