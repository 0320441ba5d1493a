// The elementary functions, applied to each element.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

namespace tapegrad {

/// e^x.
[[nodiscard]] Tensor exp(const Tensor& x);
/// e^x - 1, accurate near 0.
[[nodiscard]] Tensor expm1(const Tensor& x);
/// The natural logarithm.
[[nodiscard]] Tensor log(const Tensor& x);
/// log(1 + x), accurate near 0.
[[nodiscard]] Tensor log1p(const Tensor& x);
/// The square root.
[[nodiscard]] Tensor sqrt(const Tensor& x);
/// |x|. Its slope at 0 is 0.
[[nodiscard]] Tensor abs(const Tensor& x);
/// The sine, in radians.
[[nodiscard]] Tensor sin(const Tensor& x);
/// The cosine, in radians.
[[nodiscard]] Tensor cos(const Tensor& x);
/// The hyperbolic tangent.
[[nodiscard]] Tensor tanh(const Tensor& x);
/// The error function.
[[nodiscard]] Tensor erf(const Tensor& x);
/// 1 - erf(x), accurate for large x.
[[nodiscard]] Tensor erfc(const Tensor& x);

/// base^exponent, with broadcasting, or with a number on either side.
[[nodiscard]] Tensor pow(const Tensor& base, const Tensor& exponent);
[[nodiscard]] Tensor pow(const Tensor& base, double exponent);
[[nodiscard]] Tensor pow(double base, const Tensor& exponent);

}  // namespace tapegrad
