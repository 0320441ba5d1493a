// The kernels of the pointwise functions: forward and backward, for each formula.
#pragma once

#include <tapegrad/tensor/formulas/list.hpp>
#include <tapegrad/tensor/kernels/dispatch.hpp>

#include <cstdint>

namespace tapegrad::kernels {

// Results go to Arrays of their own, which start on a cache line when they are large.
struct FormulaKernels {
  // out = value(x)
  void (*forward)(formulas::Parameters parameters, std::int64_t count, void* out, const void* x);
  // out = g * slope(x). `out` may be `g`.
  void (*backward)(formulas::Parameters parameters, std::int64_t count, void* out, const void* x,
                   const void* g);
  // out = value(x) and slopes = slope(x), which share most of their work. Null for a cheap slope.
  void (*both)(formulas::Parameters parameters, std::int64_t count, void* out, const void* x,
               void* slopes);
};

// The row for int64 is empty.
struct PointwiseKernels {
  FormulaKernels of[formulas::All::size];  // NOLINT(modernize-avoid-c-arrays)
  // slopes *= g
  void (*chain)(std::int64_t count, void* slopes, const void* g);
  // out = base ^ exponent
  void (*power)(std::int64_t count, void* out, const void* base, const void* exponent);
};

TAPEGRAD_KERNEL_TABLE(PointwiseKernels, pointwise)

}  // namespace tapegrad::kernels
