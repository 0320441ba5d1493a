// PReLU and RReLU: a leaky ReLU whose slopes are a tensor, learned in one and drawn in the other.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/comparison.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/nn/activations.hpp>
#include <tapegrad/nn/functional.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/kernels/layers.hpp>
#include <tapegrad/tensor/random.hpp>

#include <cmath>

namespace tapegrad::nn::functional {
namespace {

// `slopes` broadcasts to x. At 0, the slope is the negative side's.
Tensor leaky(const char* op, const Tensor& x, const Tensor& slopes) {
  const auto rule = [op](Backward& pass) {
    const Tensor& input = pass.x[0];
    const Tensor& slope = pass.x[1];
    if (is_grad_enabled()) {
      const Tensor positive = input > 0;
      const Tensor one_or_nan = where(positive, 1, input.detach());
      if (pass.needs(0)) pass.give(0, pass.g * where(input <= 0, slope, one_or_nan));
      if (pass.needs(1)) pass.give(1, pass.g * where(positive, 0, input));
      return;
    }
    const kernels::Layers& kernel = kernels::layers(input.dtype());
    if (pass.needs(1)) {
      pass.give(1, Tensor(elementwise(op, kernel.below_zero, {input.array(), pass.g.array()})));
    }
    if (pass.needs(0)) {
      Tensor gradient = pass.spare();
      elementwise_into(op, kernel.leaky, gradient.array(),
                       {input.array(), slope.array(), pass.g.array()});
      pass.give(0, std::move(gradient));
    }
  };
  Array value =
      elementwise(op, kernels::layers(x.dtype()).leaky, {x.array(), slopes.array(), x.array()});
  return record(op, std::move(value), {x, slopes}, Saves::inputs, rule);
}

}  // namespace

Tensor prelu(const Tensor& x, const Tensor& weight) {
  const int64_t channels = x.dim() >= 2 ? x.shape()[1] : 1;
  if (weight.dim() > 1 || (weight.numel() != 1 && weight.numel() != channels)) {
    fail("prelu", "the input is ", x.shape(), " but the weight is ", weight.shape(),
         "; give one slope, or one for each of the ", channels, " channels in dim 1");
  }
  if (x.dim() == 1 || x.dim() == 2) return leaky("prelu", x, weight);
  Shape along_channels;
  for (int dim = 0; dim < x.dim(); ++dim) along_channels.push_back(dim == 1 ? weight.numel() : 1);
  return leaky("prelu", x, weight.reshape(along_channels));
}

void check_rrelu_bounds(double lower, double upper) {
  if (!(lower <= upper) || !std::isfinite(upper - lower)) {
    fail("rrelu", "got lower ", lower, " and upper ", upper, "; use finite lower <= upper");
  }
}

Tensor rrelu(const Tensor& x, double lower, double upper, Flag training) {
  check_rrelu_bounds(lower, upper);
  require_floating("rrelu", x.dtype());
  if (!training) return leaky_relu(x, (lower + upper) / 2);
  Array slopes("rrelu", x.shape(), x.dtype());
  draw_uniform(slopes, lower, upper);
  return leaky("rrelu", x, Tensor(std::move(slopes)));
}

}  // namespace tapegrad::nn::functional
