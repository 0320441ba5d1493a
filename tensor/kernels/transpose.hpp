// Transposing a matrix, one square of batches at a time.
#pragma once

#include <tapegrad/tensor/kernels/shuffle.hpp>

namespace tapegrad::kernels::TAPEGRAD_TARGET {

template <class T>
constexpr int64_t count_of(AllLanes /*lanes*/) {
  return width<T>;
}

template <class T>
constexpr int64_t count_of(int64_t lanes) {
  return lanes;
}

// Reads elements that lie `stride` apart. The other lanes are zero.
template <class T, class Lanes>
Batch<T> load_strided(const T* from, int64_t stride, Lanes lanes) {
  if (stride == 1) return load(from, lanes);
  Batch<T> gathered(T{});
  Batch<T> lane(T{});
  for (int64_t i = 0; i < count_of<T>(lanes); ++i, lane += Batch<T>(T{1})) {
    gathered = select(lane_numbers<T>() == lane, Batch<T>(from[i * stride]), gathered);
  }
  return gathered;
}

// Transposes up to one square. With `pad`, whole batches are stored, with zeros past the columns.
template <bool pad, class T, class Lanes>
void transpose_block(T* out, int64_t out_stride, const T* in, int64_t in_stride, Lanes rows,
                     Lanes columns) {
  Batch<T> square[width<T>];  // NOLINT(modernize-avoid-c-arrays)
#pragma GCC unroll 16
  for (int c = 0; c < width<T>; ++c) {
    square[c] = c < count_of<T>(columns) ? load(in + c * in_stride, rows) : Batch<T>(T{});
  }
  transpose_square(square);
#pragma GCC unroll 16
  for (int r = 0; r < width<T>; ++r) {
    if (r == count_of<T>(rows)) return;
    pad ? store(out + r * out_stride, square[r]) : store(out + r * out_stride, square[r], columns);
  }
}

// out[r * out_stride + c] = in[c * in_stride + r]
template <bool pad, class T>
void transpose(T* out, int64_t out_stride, const T* in, int64_t in_stride, int64_t rows,
               int64_t columns) {
  for (int64_t c = 0; c < columns; c += width<T>) {
    for (int64_t r = 0; r < rows; r += width<T>) {
      T* to = out + r * out_stride + c;
      const T* from = in + c * in_stride + r;
      if (r + width<T> <= rows && c + width<T> <= columns) {
        transpose_block<pad>(to, out_stride, from, in_stride, AllLanes{}, AllLanes{});
      } else {
        transpose_block<pad>(to, out_stride, from, in_stride, least(width<T>, rows - r),
                             least(width<T>, columns - c));
      }
    }
  }
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
