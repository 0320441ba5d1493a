// Jacobians, Hessians and forward-mode products, all made of backward passes.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/derivatives.hpp>
#include <tapegrad/autograd/engine.hpp>
#include <tapegrad/autograd/joining.hpp>
#include <tapegrad/autograd/modes.hpp>
#include <tapegrad/autograd/pointwise.hpp>

#include <cmath>

namespace tapegrad {
namespace {

// A tensor of f's own, so that any use of x that f has captured counts as a constant.
Tensor argument_for(const char* op, const Tensor& x, const DerivativeOptions& options) {
  require_floating(op, x.dtype());
  return options.create_graph && x.requires_grad() ? x.clone() : x.detach().requires_grad_();
}

Tensor recorded_call(const char* op, const TensorFunction& f, const Tensor& x) {
  Tensor y = f(x);
  if (!y.requires_grad()) {
    fail(op,
         "the function's result was not recorded; compute it from the argument with differentiable "
         "ops, without detach() or NoGrad");
  }
  return y;
}

// The gradient of each element of y in turn, passed through `use`, and stacked.
Tensor stack_rows(const Tensor& y, const Tensor& x, const DerivativeOptions& options,
                  const TensorFunction& use) {
  Tensors rows;
  for (int64_t j = 0; j < y.numel(); ++j) {
    const Tensor one_hot = zeros({y.numel()}, y.dtype());
    one_hot.slice(0, j, j + 1).fill_(1);
    rows.push_back(use(grad(y, {x}, {one_hot.reshape(y.shape()), options.create_graph, true})[0]));
  }
  return stack(rows);
}

// Whether a and b have the same sum, but for rounding.
bool sums_agree(const Tensor& a, const Tensor& b) {
  double difference = 0;
  double size = 0;
  for (const double term : a.detach().to_vector())
    difference += term, size = std::hypot(size, term);
  for (const double term : b.detach().to_vector())
    difference -= term, size = std::hypot(size, term);
  const double tolerance = a.dtype() == float64 && b.dtype() == float64 ? 1e-10 : 1e-4;
  return !(std::abs(difference) > tolerance * size);
}

}  // namespace

Tensor jacobian(const TensorFunction& f, const Tensor& x, const DerivativeOptions& options) {
  const EnableGrad recording;
  const Tensor argument = argument_for("jacobian", x, options);
  const Tensor y = recorded_call("jacobian", f, argument);
  Shape shape = y.shape();
  for (const int64_t size : x.shape()) shape.push_back(size);
  if (y.numel() == 0) return zeros(shape, x.dtype());
  return stack_rows(y, argument, options, [](const Tensor& row) { return row; }).reshape(shape);
}

Tensor hessian(const TensorFunction& f, const Tensor& x, const DerivativeOptions& options) {
  require_floating("hessian", x.dtype());
  const auto gradient = [&](const Tensor& argument) {
    const Tensor y = recorded_call("hessian", f, argument);
    if (y.numel() != 1) {
      fail("hessian", "the function's result is ", y.shape(), " but must have one element; sum it");
    }
    return grad(y, {argument}, {.create_graph = true})[0];
  };
  return jacobian(gradient, x, options);
}

Tensor jvp(const TensorFunction& f, const Tensor& x, const Tensor& v,
           const DerivativeOptions& options) {
  if (v.shape() != x.shape()) {
    fail("jvp", "x is ", x.shape(), " but v is ", v.shape(), "; give v the shape of x");
  }
  require_same_dtype("jvp", x.dtype(), v.dtype());
  const EnableGrad recording;
  const Tensor argument = argument_for("jvp", x, options);
  const Tensor y = recorded_call("jvp", f, argument);

  // Backward gives J^T u, which is linear in u. At any u, its own backward gives J v.
  const Tensor u = cos(arange(y.numel(), y.dtype())).reshape(y.shape()).detach().requires_grad_();
  const Tensor pulled = grad(y, {argument}, {.upstream = u, .create_graph = true})[0];
  Tensor pushed = grad(
      pulled, {u}, {.upstream = v, .create_graph = options.create_graph, .retain_graph = true})[0];
  if (sums_agree(u * pushed, pulled * v)) return pushed;

  // u . J v is not J^T u . v, so some rule detached its upstream, and its part of J v is missing.
  const Tensor direction = options.create_graph ? v : v.detach();
  const auto along_v = [&](const Tensor& row) { return (row * direction).sum(); };
  return stack_rows(y, argument, options, along_v).reshape(y.shape()).to(y.dtype());
}

}  // namespace tapegrad
