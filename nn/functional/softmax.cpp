// softmax, softmin and log_softmax, each with its backward rule.
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/nn/functional.hpp>
#include <tapegrad/nn/functional/lines.hpp>

namespace tapegrad::nn::functional {
namespace {

using kernels::Softmax;

// The result of a kernel that reads x, and perhaps g, along an axis.
Array along(const char* op, kernels::LineKernel Softmax::*kernel, int axis, const Tensor& x,
            const void* g = nullptr, double scale = 1) {
  return over_lines(op, kernel, {around(x.shape(), axis), Packed(x.array()).data(), g, scale},
                    x.shape(), x.dtype());
}

// softmax(sign * x), whose gradient is sign * y * (g - sum(g y)).
Tensor signed_softmax(const char* op, const Tensor& x, Integer dim, double sign) {
  const int axis = x.shape().axis(op, dim);
  const auto rule = [=](Backward& pass) {
    const Tensor& y = pass.y;
    if (!is_grad_enabled()) {
      const Packed g(pass.g.array());
      return pass.give(0, Tensor(along(op, &Softmax::softmax_gradient, axis, y, g.data(), sign)));
    }
    // Centring twice changes nothing on paper, and recovers what cancels where one y is near 1.
    const auto centred = [&](const Tensor& g) { return g - (g * y).sum(axis, true); };
    pass.give(0, sign * y * centred(centred(where(y.detach(), pass.g, 0))));
  };
  return record(op, along(op, &Softmax::softmax, axis, x, nullptr, sign), {x}, Saves::output, rule);
}

}  // namespace

Tensor softmax(const Tensor& x, Integer dim) { return signed_softmax("softmax", x, dim, 1); }

Tensor softmin(const Tensor& x, Integer dim) { return signed_softmax("softmin", x, dim, -1); }

// The gradient is g - softmax(x) sum(g). It does not use exp(y), which would magnify y's rounding.
Tensor log_softmax(const Tensor& x, Integer dim) {
  constexpr const char* op = "log_softmax";
  const int axis = x.shape().axis(op, dim);
  const KeptTerms kept(op, x, axis);
  const auto run = [=](kernels::LineKernel Softmax::*kernel, const Tensor& like,
                       kernels::LineJob job) {
    job.shape = around(like.shape(), axis);
    return over_lines(op, kernel, kept.added_to(job), like.shape(), like.dtype());
  };
  const auto rule = [=](Backward& pass) {
    const Tensor& input = pass.x[0];
    if (!is_grad_enabled() || input.numel() == 0) {
      const Packed g(pass.g.array());
      return pass.give(0, Tensor(run(&Softmax::log_softmax_gradient, input, {.g = g.data()})));
    }
    const Tensor gradient = pass.g - softmax(input, axis) * pass.g.sum(axis, true);
    pass.give(0, balanced_at(input.argmax(axis), axis, gradient));
  };
  return record(op, run(&Softmax::log_softmax, x, {.x = Packed(x.array()).data()}), {x},
                Saves::inputs, rule);
}

}  // namespace tapegrad::nn::functional
