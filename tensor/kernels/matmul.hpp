// The matrix product's kernels, and the transposition that feeds them.
#pragma once

#include <tapegrad/tensor/kernels/dispatch.hpp>
#include <tapegrad/tensor/kernels/plane.hpp>
#include <tapegrad/tensor/matmul.hpp>

namespace tapegrad::kernels {

struct Matmul {
  // Computes a rectangle of C. No element depends on which rectangle it is computed in.
  void (*multiply)(const Product& product, Range rows, Range columns);
  // out[r * out_stride + c] = in[c * in_stride + r]
  void (*transpose)(void* out, int64_t out_stride, const void* in, int64_t in_stride, int64_t rows,
                    int64_t columns);
  int64_t lanes;
};

TAPEGRAD_KERNEL_TABLE(Matmul, matmul)

}  // namespace tapegrad::kernels
