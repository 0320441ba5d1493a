// Broadcasting and its reverse, each of which is the other's backward rule. The reductions that
// users call most are methods of Tensor.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

namespace tapegrad {

/// A copy of `x` repeated to `shape`.
[[nodiscard]] Tensor broadcast_to(const Tensor& x, const Shape& shape);

/// `x` summed over each dim that broadcasting from `shape` would repeat.
[[nodiscard]] Tensor sum_to(const Tensor& x, const Shape& shape);

}  // namespace tapegrad
