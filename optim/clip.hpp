// Gradient clipping.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

namespace tapegrad::optim {

/// Scales the gradients so that their joint Euclidean norm is at most `max_norm`, and returns the
/// norm that they had. If that is not finite, it leaves them as they are.
double clip_grad_norm_(const Tensors& parameters, double max_norm);

}  // namespace tapegrad::optim
