// The kernels of the pointwise functions: a forward and a backward one for each formula.
#pragma once

#include <tapegrad/tensor/formulas/list.hpp>
#include <tapegrad/tensor/kernels/dispatch.hpp>

#include <cstdint>

namespace tapegrad::kernels {

struct FormulaKernels {
  // out = value(x)
  void (*forward)(formulas::Parameters parameters, std::int64_t count, void* out, const void* x);
  // out = g * slope(x). `out` may be `g`.
  void (*backward)(formulas::Parameters parameters, std::int64_t count, void* out, const void* x,
                   const void* g);
};

// The row for int64 is empty.
struct PointwiseKernels {
  FormulaKernels of[formulas::All::size];  // NOLINT(modernize-avoid-c-arrays)
  // out = base ^ exponent
  void (*power)(std::int64_t count, void* out, const void* base, const void* exponent);
};

TAPEGRAD_KERNEL_TABLE(PointwiseKernels, pointwise)

}  // namespace tapegrad::kernels
