// The elementwise kernels of layers and losses that take more than one tensor.
#pragma once

#include <tapegrad/tensor/kernels/dispatch.hpp>
#include <tapegrad/tensor/kernels/plane.hpp>

namespace tapegrad::kernels {

struct Loss {
  Elementwise value;     // (prediction, target, setting)
  Elementwise gradient;  // (prediction, target, setting, g, scale): g * scale * slope
};

// The row for int64 is all null.
struct Layers {
  Elementwise leaky;          // (x, slope, v): v where x > 0, and slope * v elsewhere
  Elementwise below_zero;     // (x, g): g * min(x, 0)
  Elementwise gated;          // (a, b): a * sigmoid(b)
  Elementwise gate_gradient;  // (a, b, g): g * a * sigmoid'(b)
  Loss squared_error, absolute_error, huber, binary_cross_entropy, binary_cross_entropy_of_logit;
};

TAPEGRAD_KERNEL_TABLE(Layers, layers)

}  // namespace tapegrad::kernels
