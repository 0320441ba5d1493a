// Shorthand for the tests of gradients.
#pragma once

#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/custom_op.hpp>
#include <tapegrad/autograd/derivatives.hpp>
#include <tapegrad/autograd/gradcheck.hpp>

/// A float64 tensor.
inline tapegrad::Tensor doubles(const tapegrad::Braces& values) {
  return tapegrad::tensor(values, tapegrad::float64);
}

/// Ordinary numbers of both signs.
inline tapegrad::Tensor five_points() { return doubles({-1.5, -0.7, 0.3, 0.9, 2}); }

/// A backward rule for a function of one tensor.
using UnaryRule =
    std::function<tapegrad::Tensor(const tapegrad::Tensor& x, const tapegrad::Tensor& g)>;

/// `f`, with `rule` in place of its own gradient.
inline tapegrad::TensorFunction with_rule(const tapegrad::TensorFunction& f,
                                          const UnaryRule& rule) {
  using tapegrad::Tensor;
  using tapegrad::Tensors;
  return [=](const Tensor& x) {
    return tapegrad::custom_op(
        "custom", {x}, [=](const Tensors& in) { return f(in[0]); },
        [=](const Tensors& in, const Tensor&, const Tensor& g) { return Tensors{rule(in[0], g)}; });
  };
}

/// gradcheck for a function of one tensor.
inline tapegrad::GradcheckReport check(const tapegrad::TensorFunction& f, const tapegrad::Tensor& x,
                                       int order = 1) {
  return tapegrad::gradcheck([&](const tapegrad::Tensors& in) { return f(in[0]); }, {x}, {order});
}
