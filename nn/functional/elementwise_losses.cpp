// The losses that compare each element with its own target. tensor/formulas/losses.hpp has the
// maths.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/comparison.hpp>
#include <tapegrad/autograd/formula_op.hpp>
#include <tapegrad/autograd/pointwise.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/nn/functional/loss_terms.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/formulas/losses.hpp>
#include <tapegrad/tensor/kernels/arithmetic.hpp>
#include <tapegrad/tensor/kernels/layers.hpp>

#include <cmath>
#include <limits>

namespace tapegrad::nn::functional {
namespace {

using kernels::Layers;

void check_pair(const char* op, const Tensor& prediction, const Tensor& target) {
  if (prediction.shape() != target.shape()) {
    const bool reshapes = prediction.numel() == target.numel();
    fail(op, "prediction is ", prediction.shape(), " but target is ", target.shape(),
         reshapes ? "; reshape the target to " : "; give a target for each element of ",
         prediction.shape());
  }
  require_same_dtype(op, prediction.dtype(), target.dtype());
}

// The slope in the target, which is rarely needed. Most losses depend only on p - t.
template <class Formula>
Tensor target_slope(const Tensor& p, const Tensor& t, double setting) {
  if constexpr (std::same_as<Formula, formulas::BinaryCrossEntropy>) {
    return maximum(log1p(-p), -100) - maximum(log(p), -100);
  } else if constexpr (std::same_as<Formula, formulas::BinaryCrossEntropyOfLogit>) {
    return -p;
  } else {
    return -Formula::slope(p, t, setting);
  }
}

// One term can overflow though the mean would not. Scaling by a power of two is exact.
[[gnu::noinline]] Array mean_of_huge_terms(const char* op, kernels::Elementwise term, int degree,
                                           const Tensor& prediction, const Tensor& target,
                                           double setting) {
  constexpr double scale = 0x1p-32;
  const auto times = [&](const Array& x, double factor) {
    return elementwise(op, kernels::arithmetic(x.dtype()).multiply, {x, factor});
  };
  const Array terms = elementwise(
      op, term, {times(prediction.array(), scale), times(target.array(), scale), setting * scale});
  return times(reduce_all(op, Fold::mean, terms), std::pow(scale, -degree));
}

template <class Formula, kernels::Loss Layers::*loss>
Tensor elementwise_loss(const char* op, const Tensor& prediction, const Tensor& target,
                        Reduction reduction, double setting = 0) {
  check_pair(op, prediction, target);
  const double weight = weight_of_term(reduction, prediction.numel());
  const auto rule = [=](Backward& pass) {
    const Tensor& p = pass.x[0];
    const Tensor& t = pass.x[1];
    if (pass.needs(1)) pass.give(1, pass.g * weight * target_slope<Formula>(p, t, setting));
    if (!pass.needs(0)) return;
    if (is_grad_enabled()) return pass.give(0, pass.g * weight * Formula::slope(p, t, setting));
    Tensor gradient(op, p.shape(), p.dtype());
    elementwise_into(op, (kernels::layers(p.dtype()).*loss).gradient, gradient.array(),
                     {p.array(), t.array(), setting, pass.g.array(), weight});
    pass.give(0, std::move(gradient));
  };
  const kernels::Elementwise term = (kernels::layers(prediction.dtype()).*loss).value;
  Array value =
      reduced(op, elementwise(op, term, {prediction.array(), target.array(), setting}), reduction);
  if constexpr (requires { Formula::degree; }) {
    if (reduction == Reduction::mean && !is_finite(value)) {
      value = mean_of_huge_terms(op, term, Formula::degree, prediction, target, setting);
    }
  }
  return record(op, std::move(value), {prediction, target}, Saves::inputs, rule);
}

}  // namespace

Tensor mse_loss(const Tensor& prediction, const Tensor& target, Reduction reduction) {
  return elementwise_loss<formulas::SquaredError, &Layers::squared_error>("mse_loss", prediction,
                                                                          target, reduction);
}

Tensor l1_loss(const Tensor& prediction, const Tensor& target, Reduction reduction) {
  return elementwise_loss<formulas::AbsoluteError, &Layers::absolute_error>("l1_loss", prediction,
                                                                            target, reduction);
}

Tensor huber_loss(const Tensor& prediction, const Tensor& target, Reduction reduction,
                  double delta) {
  if (!(delta > 0)) fail("huber_loss", "got delta = ", delta, "; it must be positive");
  return elementwise_loss<formulas::Huber, &Layers::huber>("huber_loss", prediction, target,
                                                           reduction, delta);
}

Tensor binary_cross_entropy(const Tensor& prediction, const Tensor& target, Reduction reduction) {
  constexpr const char* op = "binary_cross_entropy";
  require_probabilities(op, "prediction", prediction,
                        "for logits, use binary_cross_entropy_with_logits");
  require_probabilities(op, "target", target, "use 0, 1 or a probability between");
  const double floor =
      prediction.dtype() == float32 ? std::numeric_limits<float>::min() : std::exp(-100);
  return elementwise_loss<formulas::BinaryCrossEntropy, &Layers::binary_cross_entropy>(
      op, prediction, target, reduction, floor);
}

Tensor binary_cross_entropy_with_logits(const Tensor& logits, const Tensor& target,
                                        Reduction reduction) {
  constexpr const char* op = "binary_cross_entropy_with_logits";
  require_probabilities(op, "target", target, "use 0, 1 or a probability between");
  return elementwise_loss<formulas::BinaryCrossEntropyOfLogit,
                          &Layers::binary_cross_entropy_of_logit>(op, logits, target, reduction);
}

}  // namespace tapegrad::nn::functional
