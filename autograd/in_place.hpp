// Arithmetic that overwrites its left side. Where a gradient is involved, only under NoGrad.
#pragma once

#include <tapegrad/autograd/operand.hpp>

namespace tapegrad {

/// Adds `y`, broadcast, to the elements of `x`.
Tensor operator+=(const Tensor& x, const Operand& y);
/// Subtracts `y`, broadcast, from the elements of `x`.
Tensor operator-=(const Tensor& x, const Operand& y);
/// Multiplies the elements of `x` by `y`, broadcast.
Tensor operator*=(const Tensor& x, const Operand& y);
/// Divides the elements of `x` by `y`, broadcast.
Tensor operator/=(const Tensor& x, const Operand& y);

}  // namespace tapegrad
