// Gives each elementary formula its public name, and raises one tensor to the power of another.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/comparison.hpp>
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/formula_op.hpp>
#include <tapegrad/autograd/pointwise.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/autograd/reductions.hpp>
#include <tapegrad/tensor/kernels/pointwise.hpp>
#include <tapegrad/tensor/parallel.hpp>

namespace tapegrad {

Tensor exp(const Tensor& x) { return value_of(formulas::Exp{}, x); }
Tensor expm1(const Tensor& x) { return value_of(formulas::Expm1{}, x); }
Tensor log(const Tensor& x) { return value_of(formulas::Log{}, x); }
Tensor log1p(const Tensor& x) { return value_of(formulas::Log1p{}, x); }
Tensor sqrt(const Tensor& x) { return value_of(formulas::Sqrt{}, x); }
Tensor sin(const Tensor& x) { return value_of(formulas::Sin{}, x); }
Tensor cos(const Tensor& x) { return value_of(formulas::Cos{}, x); }
Tensor tanh(const Tensor& x) { return value_of(formulas::Tanh{}, x); }
Tensor erf(const Tensor& x) { return value_of(formulas::Erf{}, x); }
Tensor erfc(const Tensor& x) { return value_of(formulas::Erfc{}, x); }

Tensor abs(const Tensor& x) {
  return x.dtype() == int64 ? maximum(x, -x) : value_of(formulas::Abs{}, x);
}

Tensor pow(const Tensor& base, double exponent) { return value_of(formulas::Pow{exponent}, base); }

Tensor pow(double base, const Tensor& exponent) {
  require_floating("pow", exponent.dtype());
  return pow(full({}, base, exponent.dtype()), exponent);
}

Tensor pow(const Tensor& base, const Tensor& exponent) {
  const DType dtype = base.dtype();
  require_same_dtype("pow", dtype, exponent.dtype());
  require_floating("pow", dtype);
  const Shape shape = broadcast("pow", base.shape(), exponent.shape());
  Array result("pow", shape, dtype);

  const Tensor all_bases = broadcast_to(base.detach(), shape);
  const Tensor all_exponents = broadcast_to(exponent.detach(), shape);
  const Packed bases(all_bases.array());
  const Packed exponents(all_exponents.array());
  void* out = result.mutable_data();
  parallel_for(result.numel(), 5, formulas::elements_per_share, [&](int64_t begin, int64_t end) {
    kernels::pointwise(dtype).power(end - begin, advance(out, begin, dtype),
                                    advance(bases.data(), begin, dtype),
                                    advance(exponents.data(), begin, dtype));
  });

  // At a = 0, a^0 is flat in a, and a^b is flat in b for b >= 0. The masks avoid 0 * inf there.
  const auto rule = [](Backward& pass) {
    const Tensor& a = pass.x[0];
    const Tensor& b = pass.x[1];
    if (pass.needs(0)) pass.give(0, pass.g * b * pow(a, where(eq(a, 0) * eq(b, 0), 0, b - 1)));
    if (pass.needs(1)) pass.give(1, pass.g * pass.y * log(where(eq(a, 0) * (b >= 0), 1, a)));
  };
  return record("pow", std::move(result), {base, exponent}, Saves::inputs_and_output, rule);
}

}  // namespace tapegrad
