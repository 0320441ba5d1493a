// Writes to a tensor's elements. They are never recorded, so no gradient may depend on them.
#include <tapegrad/autograd/in_place.hpp>
#include <tapegrad/autograd/modes.hpp>
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/kernels/arithmetic.hpp>

namespace tapegrad {
namespace {

// Checks a write of y to x. Where the two overlap, y is replaced by a copy, which `held` keeps.
Source source_for(const char* op, const char* remedy, const Tensor& x, const Operand& y,
                  Array& held) {
  const bool y_requires_grad = y.tensor != nullptr && y.tensor->requires_grad();
  if (is_grad_enabled() && (x.requires_grad() || y_requires_grad)) {
    fail(op, "a write in place cannot be recorded, and a gradient is involved; write ", remedy,
         ", or do it under NoGrad");
  }
  if (y.tensor == nullptr) return y;
  require_broadcasts_to(op, y.tensor->shape(), x.shape());
  if (!x.array().may_overlap(y.tensor->array())) return y;
  held = copy_of(y.tensor->array());
  return held;
}

Tensor update(const char* op, const char* remedy, kernels::Elementwise kernels::Arithmetic::*kernel,
              const Tensor& x, const Operand& y) {
  Array held;
  elementwise_into(op, kernels::arithmetic(x.dtype()).*kernel, x.array(),
                   {x.array(), source_for(op, remedy, x, y, held)});
  return x;
}

}  // namespace

Tensor operator+=(const Tensor& x, const Operand& y) {
  return update("+=", "x = x + y", &kernels::Arithmetic::add, x, y);
}

Tensor operator-=(const Tensor& x, const Operand& y) {
  return update("-=", "x = x - y", &kernels::Arithmetic::subtract, x, y);
}

Tensor operator*=(const Tensor& x, const Operand& y) {
  return update("*=", "x = x * y", &kernels::Arithmetic::multiply, x, y);
}

Tensor operator/=(const Tensor& x, const Operand& y) {
  return update("/=", "x = x / y", &kernels::Arithmetic::divide, x, y);
}

Tensor Tensor::copy_(const Tensor& source) const {
  Array held;
  copy_into("copy_", array(), *source_for("copy_", "x = y.clone()", *this, source, held).array);
  return *this;
}

Tensor Tensor::fill_(Number value) const {
  Array held;
  source_for("fill_", "x = full(x.shape(), value)", *this, 0, held);
  elementwise_into("fill_", kernels::arithmetic(dtype()).copy, array(), {value});
  return *this;
}

}  // namespace tapegrad
