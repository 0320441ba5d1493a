// The gated linear unit: one half of a dim, times the sigmoid of the other half.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/formula_op.hpp>
#include <tapegrad/autograd/joining.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/nn/functional.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/kernels/layers.hpp>

namespace tapegrad::nn::functional {
namespace {

Array half(const Array& whole, int axis, int which) {
  const int64_t size = whole.shape()[axis] / 2;
  return whole.sliced(axis, which * size, size);
}

Tensor glu_gradient(const Tensor& x, const Tensor& g, int axis) {
  if (is_grad_enabled()) {
    const int64_t size = g.size(axis);
    const Tensor a = x.slice(axis, 0, size);
    const Tensor b = x.slice(axis, size, 2 * size);
    const formulas::Sigmoid sigmoid;
    return cat({g * value_of(sigmoid, b), g * (a * slope_of(sigmoid, b))}, axis);
  }
  const kernels::Layers& kernel = kernels::layers(x.dtype());
  const Array a = half(x.array(), axis, 0);
  const Array b = half(x.array(), axis, 1);
  Array gradient("glu", x.shape(), x.dtype());
  elementwise_into("glu", kernel.gated, half(gradient, axis, 0), {g.array(), b});
  elementwise_into("glu", kernel.gate_gradient, half(gradient, axis, 1), {a, b, g.array()});
  return Tensor(std::move(gradient));
}

}  // namespace

Tensor glu(const Tensor& x, Integer dim) {
  const int axis = x.shape().axis("glu", dim);
  if (x.size(axis) % 2 != 0) {
    fail("glu", "dim ", dim, " of ", x.shape(), " is odd; it must split into two equal halves");
  }
  Array value = elementwise("glu", kernels::layers(x.dtype()).gated,
                            {half(x.array(), axis, 0), half(x.array(), axis, 1)});
  return record("glu", std::move(value), {x}, Saves::inputs,
                [axis](Backward& pass) { pass.give(0, glu_gradient(pass.x[0], pass.g, axis)); });
}

}  // namespace tapegrad::nn::functional
