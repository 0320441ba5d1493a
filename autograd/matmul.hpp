// The matrix product.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

namespace tapegrad {

/// The product of matrices or vectors. Dims before the last two are batch dims, and broadcast.
[[nodiscard]] Tensor matmul(const Tensor& a, const Tensor& b);

}  // namespace tapegrad
