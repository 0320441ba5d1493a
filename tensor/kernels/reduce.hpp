// The kernels that fold an axis: sums, maxima and minima.
#pragma once

#include <tapegrad/tensor/kernels/dispatch.hpp>
#include <tapegrad/tensor/shape.hpp>

namespace tapegrad::kernels {

// One round of a reduction folds [outer, length, inner] to [outer, blocks, inner].
struct Round {
  void* out;
  const void* in;
  AroundAxis shape;
  int64_t block;  // how many entries of the axis go into one result
  int64_t blocks;
  double divisor;  // of each result: 1 except in the last round of a mean
};

// Computes the results [begin, end) of a round.
using Fold = void (*)(const Round& round, int64_t begin, int64_t end);

struct Reductions {
  Fold sum, max, min;
  int64_t lanes;
};

TAPEGRAD_KERNEL_TABLE(Reductions, reductions)

}  // namespace tapegrad::kernels
