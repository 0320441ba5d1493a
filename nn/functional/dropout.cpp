// Dropout is a product with a random mask, so the product's rule is all that it needs.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/nn/functional.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/kernels/arithmetic.hpp>
#include <tapegrad/tensor/random.hpp>

#include <cmath>

namespace tapegrad::nn::functional {
namespace {

// 0 with probability p, and otherwise `kept`.
Tensor random_mask(const char* op, const Tensor& x, double p, double kept) {
  require_floating(op, x.dtype());
  Array mask(op, x.shape(), x.dtype());
  draw_bernoulli(mask, 1 - p, kept);
  return Tensor(std::move(mask));
}

Tensor masked(const char* op, const Tensor& x, const Tensor& mask) {
  Array product =
      elementwise(op, kernels::arithmetic(x.dtype()).multiply, {x.array(), mask.array()});
  return record(op, std::move(product), {x}, Saves::nothing,
                [mask](Backward& pass) { pass.give(0, pass.g * mask); });
}

}  // namespace

void check_probability(const char* op, double p) {
  if (!(p >= 0 && p <= 1)) fail(op, "got p = ", p, "; a probability is between 0 and 1");
}

Tensor dropout(const Tensor& x, double p, Flag training) {
  check_probability("dropout", p);
  if (!training || p == 0) return x;
  return masked("dropout", x, random_mask("dropout", x, p, p < 1 ? 1 / (1 - p) : 0));
}

// A dropped unit takes SELU's lowest value. The result is then scaled and shifted back to mean 0
// and variance 1 (Klambauer et al., 2017).
Tensor alpha_dropout(const Tensor& x, double p, Flag training) {
  check_probability("alpha_dropout", p);
  if (!training || p == 0) return x;
  constexpr double lowest = -1.7580993408473766;
  const double scale = p < 1 ? 1 / std::sqrt((1 - p) * (1 + p * lowest * lowest)) : 0;
  const Tensor mask = random_mask("alpha_dropout", x, p, scale);
  return masked("alpha_dropout", x - lowest, mask) + scale * lowest * (1 - p);
}

}  // namespace tapegrad::nn::functional
