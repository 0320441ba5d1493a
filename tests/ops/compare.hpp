// Compares a tensor with the reference's values.
#pragma once

#include <cmath>
#include <sstream>

#include "support/catch.hpp"
#include "table.hpp"

namespace ops {

/// A tensor's elements, for the reference.
inline reference::Values values_of(const Tensor& x) {
  return {{x.shape().begin(), x.shape().end()}, reference::widen(x.detach().to_vector())};
}

/// The spacing of a dtype's numbers at 1.
inline double epsilon_of(tapegrad::DType dtype) {
  if (dtype == tapegrad::int64) return 0;
  return dtype == tapegrad::float32 ? 0x1p-23 : 0x1p-52;
}

/// "" if each element is within `ulps` of |expected| + `scale`; otherwise the first difference.
inline std::string difference(const Tensor& actual, const reference::Values& expected, double ulps,
                              double scale) {
  const reference::Values got = values_of(actual);
  std::ostringstream text;
  text.precision(17);
  if (got.shape != expected.shape) {
    text << "the shape is " << actual.shape() << ", not " << Shape(expected.shape);
  } else if (const auto i =
                 reference::mismatch(got, expected, ulps * epsilon_of(actual.dtype()), scale)) {
    text << "element " << *i << " is " << got.elements[*i] << ", not " << expected.elements[*i];
  }
  return text.str();
}

/// The same for an op's result, within the rounding that its kind allows.
inline std::string difference(const Op& op, const Tensors& inputs, const Tensor& actual,
                              const reference::Values& expected) {
  if (actual.dtype() != inputs[0].dtype()) return "the dtype has changed";
  if (op.kind == Kind::exact) return difference(actual, expected, 0.51, 0);
  if (op.kind == Kind::rounded) return difference(actual, expected, 16, 0.01);
  return difference(actual, expected, 16, 4 * std::sqrt(static_cast<double>(inputs[0].numel())));
}

/// Matches no difference, and prints any other.
inline auto is_none() { return Catch::Matchers::Equals(std::string()); }

}  // namespace ops
