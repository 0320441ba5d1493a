// Comparing elements, and choosing between them. A mask is 0 or 1 in the dtype that was compared,
// and has no gradient.
#pragma once

#include <tapegrad/autograd/operand.hpp>

namespace tapegrad {

/// The mask of a < b.
[[nodiscard]] Tensor operator<(const Operand& a, const Operand& b);
/// The mask of a <= b.
[[nodiscard]] Tensor operator<=(const Operand& a, const Operand& b);
/// The mask of a > b.
[[nodiscard]] Tensor operator>(const Operand& a, const Operand& b);
/// The mask of a >= b.
[[nodiscard]] Tensor operator>=(const Operand& a, const Operand& b);
/// The mask of a == b.
[[nodiscard]] Tensor eq(const Operand& a, const Operand& b);
/// The mask of a != b.
[[nodiscard]] Tensor ne(const Operand& a, const Operand& b);

/// Whether |a - b| <= atol + rtol |b| everywhere. NaN is close to nothing.
[[nodiscard]] bool allclose(const Tensor& a, const Tensor& b, double rtol = 1e-5,
                            double atol = 1e-8);

/// `a` where the mask is not 0, and `b` elsewhere.
[[nodiscard]] Tensor where(const Tensor& mask, const Operand& a, const Operand& b);
/// The larger of each pair, or NaN if either is. A tie shares the gradient evenly.
[[nodiscard]] Tensor maximum(const Operand& a, const Operand& b);
/// The smaller of each pair, or NaN if either is. A tie shares the gradient evenly.
[[nodiscard]] Tensor minimum(const Operand& a, const Operand& b);
/// `x` limited to [min, max]. The slope is 1 between them, and 0 at either end.
[[nodiscard]] Tensor clamp(const Tensor& x, Number min, Number max);

}  // namespace tapegrad
