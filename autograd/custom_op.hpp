// Ops that users define.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

#include <functional>
#include <string>

namespace tapegrad {

/// Computes an op's value from its inputs.
using ForwardRule = std::function<Tensor(const Tensors& inputs)>;

/// Gives a gradient for each input, from the inputs, the output y and the gradient g at y.
using BackwardRule =
    std::function<Tensors(const Tensors& inputs, const Tensor& y, const Tensor& g)>;

/// Applies `forward`, and records it as one op whose gradients come from `backward`.
[[nodiscard]] Tensor custom_op(const std::string& name, const Tensors& inputs,
                               const ForwardRule& forward, BackwardRule backward);

}  // namespace tapegrad
