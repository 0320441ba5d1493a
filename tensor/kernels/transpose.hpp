// Transposing a matrix, one square of batches at a time.
#pragma once

#include <tapegrad/tensor/kernels/shuffle.hpp>

namespace tapegrad::kernels::TAPEGRAD_TARGET {

// Transposes up to one square. With `pad`, whole batches are stored, with zeros past the columns.
template <bool pad, class T>
void transpose_edge(T* out, int64_t out_stride, const T* in, int64_t in_stride, int64_t rows,
                    int64_t columns) {
  if (rows * columns <= 3 * width<T>) {  // too few to be worth the shuffles
    for (int64_t r = 0; r < rows; ++r) {
      if (pad) store(out + r * out_stride, Batch<T>(T{}));
      for (int64_t c = 0; c < columns; ++c) out[r * out_stride + c] = in[c * in_stride + r];
    }
    return;
  }
  Batch<T> square[width<T>];  // NOLINT(modernize-avoid-c-arrays)
  for (int64_t c = 0; c < width<T>; ++c) {
    square[c] = c < columns ? load(in + c * in_stride, rows) : Batch<T>(T{});
  }
  transpose_square(square);
  for (int64_t r = 0; r < rows; ++r)
    store(out + r * out_stride, square[r], pad ? width<T> : columns);
}

// out[r * out_stride + c] = in[c * in_stride + r]
template <bool pad, class T>
void transpose(T* out, int64_t out_stride, const T* in, int64_t in_stride, int64_t rows,
               int64_t columns) {
  for (int64_t c = 0; c < columns; c += width<T>) {
    for (int64_t r = 0; r < rows; r += width<T>) {
      T* to = out + r * out_stride + c;
      const T* from = in + c * in_stride + r;
      if (r + width < T >> rows || c + width < T >> columns) {
        transpose_edge<pad>(to, out_stride, from, in_stride, least(width<T>, rows - r),
                            least(width<T>, columns - c));
        continue;
      }
      Batch<T> square[width<T>];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 16
      for (int i = 0; i < width<T>; ++i) square[i] = load(from + i * in_stride);
      transpose_square(square);
#pragma GCC unroll 16
      for (int i = 0; i < width<T>; ++i) store(to + i * out_stride, square[i]);
    }
  }
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
