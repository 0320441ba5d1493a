// Joining tensors.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

namespace tapegrad {

/// The tensors end to end along a dim that they have.
[[nodiscard]] Tensor cat(const Tensors& tensors, Integer dim = 0);

/// Tensors of one shape, side by side along a new dim.
[[nodiscard]] Tensor stack(const Tensors& tensors, Integer dim = 0);

}  // namespace tapegrad
