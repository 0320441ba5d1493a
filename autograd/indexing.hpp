// Reading one entry of a dim for each label, and the reverse. Each is the other's backward rule.
// The losses use them, and have checked the labels.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

namespace tapegrad {

// result[o, i] = x[o, labels[o, i], i]
[[nodiscard]] Tensor pick(const Tensor& x, int axis, const Tensor& labels);

// result[o, labels[o, i], i] = x[o, i], in zeros. Of ones, this is the one-hot encoding.
[[nodiscard]] Tensor place(const Tensor& x, int axis, const Tensor& labels, int64_t length);

}  // namespace tapegrad
