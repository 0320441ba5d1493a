// Joining tensors.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

namespace tapegrad {

/// The tensors end to end along a dim that they have.
[[nodiscard]] Tensor cat(const Tensors& tensors, Integer dim = 0);

/// Tensors of one shape, side by side along a new dim.
[[nodiscard]] Tensor stack(const Tensors& tensors, Integer dim = 0);

// Where a dim that `op` adds to `shape` goes, counted from the front.
[[nodiscard]] int new_axis(const char* op, const Shape& shape, int64_t dim);

}  // namespace tapegrad
