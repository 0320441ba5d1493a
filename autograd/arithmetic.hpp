// Arithmetic between tensors, with NumPy's broadcasting, or with a number on either side.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

namespace tapegrad {

/// The sum, element by element.
[[nodiscard]] Tensor operator+(const Tensor& a, const Tensor& b);
[[nodiscard]] Tensor operator+(const Tensor& a, Number b);
[[nodiscard]] inline Tensor operator+(Number a, const Tensor& b) { return b + a; }

/// The difference, element by element.
[[nodiscard]] Tensor operator-(const Tensor& a, const Tensor& b);
[[nodiscard]] Tensor operator-(const Tensor& a, Number b);
[[nodiscard]] Tensor operator-(Number a, const Tensor& b);

/// The product, element by element.
[[nodiscard]] Tensor operator*(const Tensor& a, const Tensor& b);
[[nodiscard]] Tensor operator*(const Tensor& a, Number b);
[[nodiscard]] inline Tensor operator*(Number a, const Tensor& b) { return b * a; }

/// The quotient, element by element. Not for int64.
[[nodiscard]] Tensor operator/(const Tensor& a, const Tensor& b);
[[nodiscard]] Tensor operator/(const Tensor& a, Number b);
[[nodiscard]] Tensor operator/(Number a, const Tensor& b);

/// Each element negated.
[[nodiscard]] Tensor operator-(const Tensor& x);

}  // namespace tapegrad
