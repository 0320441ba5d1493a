// + - * /, each with its backward rule. The engine sums a gradient over what was broadcast.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/kernels/arithmetic.hpp>

namespace tapegrad {
namespace {

const kernels::Arithmetic& kernels_for(const Tensor& x) { return kernels::arithmetic(x.dtype()); }

// kernel(a, b), broadcast, in a new tensor.
Tensor combined(const char* op, kernels::Elementwise kernel, const Tensor& a, const Tensor& b) {
  Tensor result = a.shape() == b.shape()
                      ? Tensor(op, a.shape(), a.dtype())
                      : Tensor(op, broadcast(op, a.shape(), b.shape()), a.dtype());
  elementwise_into(op, kernel, result.array(), {a.array(), b.array()});
  return result;
}

const auto pass_through = [](Backward& pass) { pass.give(0, pass.g); };
const auto pass_negated = [](Backward& pass) { pass.give(0, -pass.g); };

}  // namespace

Tensor operator+(const Tensor& a, const Tensor& b) {
  Tensor sum = combined("add", kernels_for(a).add, a, b);
  return record("add", std::move(sum), {a, b}, Saves::nothing, [](Backward& pass) {
    if (pass.needs(0)) pass.give(0, pass.g);
    if (pass.needs(1)) pass.give(1, pass.g);
  });
}

Tensor operator-(const Tensor& a, const Tensor& b) {
  Tensor difference = combined("sub", kernels_for(a).subtract, a, b);
  return record("sub", std::move(difference), {a, b}, Saves::nothing, [](Backward& pass) {
    if (pass.needs(0)) pass.give(0, pass.g);
    if (pass.needs(1)) pass.give(1, -pass.g);
  });
}

Tensor operator*(const Tensor& a, const Tensor& b) {
  Tensor product = combined("mul", kernels_for(a).multiply, a, b);
  return record("mul", std::move(product), {a, b}, Saves::inputs, [](Backward& pass) {
    if (pass.needs(0)) pass.give(0, pass.g * pass.x[1]);
    if (pass.needs(1)) pass.give(1, pass.g * pass.x[0]);
  });
}

// The slope in b is -a / b^2, taken as two divisions because b^2 may overflow.
Tensor operator/(const Tensor& a, const Tensor& b) {
  Tensor quotient = combined("div", kernels_for(a).divide, a, b);
  return record("div", std::move(quotient), {a, b}, Saves::inputs_and_output, [](Backward& pass) {
    const Tensor over_b = pass.g / pass.x[1];
    if (pass.needs(0)) pass.give(0, over_b);
    if (pass.needs(1)) pass.give(1, -(over_b * pass.y));
  });
}

Tensor operator-(const Tensor& x) {
  Array negated = elementwise("neg", kernels_for(x).multiply, {x.array(), -1});
  return record("neg", std::move(negated), {x}, Saves::nothing, pass_negated);
}

// With a plain number on one side, which gets no node and no gradient.

Tensor operator+(const Tensor& a, Number b) {
  Array sum = elementwise("add", kernels_for(a).add, {a.array(), b});
  return record("add", std::move(sum), {a}, Saves::nothing, pass_through);
}

Tensor operator-(const Tensor& a, Number b) {
  Array difference = elementwise("sub", kernels_for(a).subtract, {a.array(), b});
  return record("sub", std::move(difference), {a}, Saves::nothing, pass_through);
}

Tensor operator-(Number a, const Tensor& b) {
  Array difference = elementwise("sub", kernels_for(b).subtract, {a, b.array()});
  return record("sub", std::move(difference), {b}, Saves::nothing, pass_negated);
}

Tensor operator*(const Tensor& a, Number b) {
  Array product = elementwise("mul", kernels_for(a).multiply, {a.array(), b});
  return record("mul", std::move(product), {a}, Saves::nothing,
                [factor = b.as<double>("mul")](Backward& pass) { pass.give(0, pass.g * factor); });
}

Tensor operator/(const Tensor& a, Number b) {
  Array quotient = elementwise("div", kernels_for(a).divide, {a.array(), b});
  return record(
      "div", std::move(quotient), {a}, Saves::nothing,
      [divisor = b.as<double>("div")](Backward& pass) { pass.give(0, pass.g / divisor); });
}

Tensor operator/(Number a, const Tensor& b) {
  Array quotient = elementwise("div", kernels_for(b).divide, {a, b.array()});
  return record("div", std::move(quotient), {b}, Saves::inputs_and_output,
                [](Backward& pass) { pass.give(0, -(pass.g / pass.x[0] * pass.y)); });
}

}  // namespace tapegrad
