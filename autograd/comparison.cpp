// Masks, and the ops that send a gradient to whichever input was chosen.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/comparison.hpp>
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/pointwise.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/kernels/arithmetic.hpp>

#include <limits>

namespace tapegrad {
namespace {

using Kernel = kernels::Elementwise kernels::Arithmetic::*;

DType dtype_among(const char* op, const Operand& a, const Operand& b) {
  if (a.tensor == nullptr && b.tensor == nullptr) fail(op, "got two numbers; one must be a tensor");
  return (a.tensor != nullptr ? a.tensor : b.tensor)->dtype();
}

Tensor as_tensor(const char* op, const Operand& x, DType dtype) {
  return x.tensor != nullptr ? *x.tensor : Tensor(filled(op, {}, x.number, dtype));
}

Tensor mask(const char* op, Kernel kernel, const Operand& a, const Operand& b) {
  return Tensor(elementwise(op, kernels::arithmetic(dtype_among(op, a, b)).*kernel, {a, b}));
}

// The maximum or the minimum. An input gets the gradient where it was chosen, or half in a tie.
Tensor extreme(const char* op, Kernel kernel, const Operand& a, const Operand& b) {
  const DType dtype = dtype_among(op, a, b);
  const auto rule = [](Backward& pass) {
    const Tensor share = where(eq(pass.x[0], pass.x[1]), pass.g * 0.5, pass.g);
    for (const int i : {0, 1}) {
      if (pass.needs(i)) pass.give(i, where(eq(pass.x[i], pass.y) + ne(pass.y, pass.y), share, 0));
    }
  };
  return record(op, elementwise(op, kernels::arithmetic(dtype).*kernel, {a, b}),
                {as_tensor(op, a, dtype), as_tensor(op, b, dtype)}, Saves::inputs_and_output, rule);
}

}  // namespace

Tensor operator<(const Operand& a, const Operand& b) {
  return mask("<", &kernels::Arithmetic::less, a, b);
}
Tensor operator<=(const Operand& a, const Operand& b) {
  return mask("<=", &kernels::Arithmetic::less_equal, a, b);
}
Tensor operator>(const Operand& a, const Operand& b) {
  return mask(">", &kernels::Arithmetic::less, b, a);
}
Tensor operator>=(const Operand& a, const Operand& b) {
  return mask(">=", &kernels::Arithmetic::less_equal, b, a);
}
Tensor eq(const Operand& a, const Operand& b) {
  return mask("eq", &kernels::Arithmetic::equal, a, b);
}
Tensor ne(const Operand& a, const Operand& b) {
  return mask("ne", &kernels::Arithmetic::not_equal, a, b);
}

bool allclose(const Tensor& a, const Tensor& b, double rtol, double atol) {
  require_same_dtype("allclose", a.dtype(), b.dtype());
  if (Array::count_elements("allclose", broadcast("allclose", a.shape(), b.shape())) == 0)
    return true;
  const NoGrad no_grad;
  const ModeGuard infinities_are_fine(&Modes::detecting_anomalies, false);
  const Tensor wide_b = b.to(float64);
  const Tensor gap = abs(a.to(float64) - wide_b);
  const Tensor near =
      (gap <= atol + rtol * abs(wide_b)) * (gap <= std::numeric_limits<double>::max());
  return (near + eq(a, b).to(float64)).min().item() > 0;
}

Tensor where(const Tensor& mask, const Operand& a, const Operand& b) {
  const DType dtype = mask.dtype();
  Array chosen = elementwise("where", kernels::arithmetic(dtype).where, {mask.array(), a, b});
  const auto rule = [](Backward& pass) {
    if (pass.needs(1)) pass.give(1, where(pass.x[0], pass.g, 0));
    if (pass.needs(2)) pass.give(2, where(pass.x[0], 0, pass.g));
  };
  return record("where", std::move(chosen),
                {mask.detach(), as_tensor("where", a, dtype), as_tensor("where", b, dtype)},
                Saves::first_input, rule);
}

Tensor maximum(const Operand& a, const Operand& b) {
  return extreme("maximum", &kernels::Arithmetic::maximum, a, b);
}

Tensor minimum(const Operand& a, const Operand& b) {
  return extreme("minimum", &kernels::Arithmetic::minimum, a, b);
}

Tensor clamp(const Tensor& x, Number min, Number max) {
  const auto low = min.as<double>("clamp");
  const auto high = max.as<double>("clamp");
  if (!(low <= high))
    fail("clamp", "got min ", low, " and max ", high, "; min must not exceed max");
  Array clamped = elementwise("clamp", kernels::arithmetic(x.dtype()).clamp, {x.array(), min, max});
  return record("clamp", std::move(clamped), {x}, Saves::inputs, [low, high](Backward& pass) {
    pass.give(0, where((pass.x[0] <= low) + (pass.x[0] >= high), 0, pass.g));
  });
}

}  // namespace tapegrad
