// The kernels of arithmetic, comparison and selection.
#pragma once

#include <tapegrad/tensor/kernels/dispatch.hpp>
#include <tapegrad/tensor/kernels/plane.hpp>

namespace tapegrad::kernels {

struct Arithmetic {
  Elementwise copy, add, subtract, multiply;
  Elementwise divide;  // null for int64
  Elementwise maximum, minimum, clamp;
  Elementwise less, less_equal, equal, not_equal, where;
  // Converts elements of any dtype to this row's.
  void (*convert)(std::int64_t count, void* out, const void* in, DType from);
};

TAPEGRAD_KERNEL_TABLE(Arithmetic, arithmetic)

}  // namespace tapegrad::kernels
