// The kernels of softmax, log_softmax and cross-entropy. Each works on lines: the runs of elements
// along one axis.
#pragma once

#include <tapegrad/tensor/kernels/dispatch.hpp>
#include <tapegrad/tensor/shape.hpp>

namespace tapegrad::kernels {

struct LineJob {
  AroundAxis shape{};
  const void* x = nullptr;
  const void* g = nullptr;
  double scale = 1;
  const int64_t* labels = nullptr;
  void* out = nullptr;
  // What log_softmax and cross_entropy leave for their gradients, unless these are null:
  void* terms = nullptr;  // exp(x - peak) for each element
  void* rests = nullptr;  // their sum less 1, for each line
};

// Works on the lines [begin, end), of outer * inner. `begin` is a multiple of 16.
using LineKernel = void (*)(const LineJob& job, int64_t begin, int64_t end);

// The row for int64 is all null.
struct Softmax {
  LineKernel softmax;           // of scale * x, where scale is 1 or -1
  LineKernel softmax_gradient;  // x is the softmax's output
  LineKernel log_softmax;
  LineKernel log_softmax_gradient;
  LineKernel cross_entropy;           // `out` has one element for each line
  LineKernel cross_entropy_gradient;  // of scale * g, with one g for each line; null means 1
  int64_t lanes;
};

TAPEGRAD_KERNEL_TABLE(Softmax, line_kernels)

}  // namespace tapegrad::kernels
