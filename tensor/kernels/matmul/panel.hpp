// What the kernels of the matrix product share: a panel, the piece that they take at a time.
#pragma once

#include <tapegrad/tensor/formulas/lanes.hpp>
#include <tapegrad/tensor/kernels/matmul.hpp>
#include <tapegrad/tensor/kernels/simd.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays): these arrays are the registers
namespace tapegrad::kernels::TAPEGRAD_TARGET {

// A tile is 6 rows of this many batches: 24 of AVX-512's 32 registers, or 12 of the others' 16.
template <class T>
constexpr int panel_batches = std::integral<T> ? 1 : (sizeof(Batch<T>) == 64 ? 4 : 2);

template <class T>
constexpr int64_t panel_width = panel_batches<T>* width<T>;

// k is taken in blocks of this length, so that a panel stays in cache and long sums round less.
inline constexpr int64_t max_depth = 256;

// A size too small to repay any preparation.
inline constexpr int64_t tiny = 8;

constexpr int64_t rounded_up(int64_t count, int64_t step) {
  return (count + step - 1) / step * step;
}

template <class T>
Batch<T> multiply_add(const Batch<T>& a, const Batch<T>& b, const Batch<T>& c) {
  if constexpr (std::integral<T>) {
    return a * b + c;
  } else {
    return formulas::mul_add(a, b, c);
  }
}

// One block of k, for a few columns of C: c = a b + start.
template <class T>
struct Panel {
  const T* a;
  int64_t a_row_stride, a_column_stride;
  const T* b;
  int64_t b_stride;
  const T* start;  // zeros, the bias, or what earlier blocks left in C
  int64_t start_stride;
  T* c;
  int64_t c_stride;
  int64_t depth, columns;
};

template <class T>
inline constexpr T zeros[panel_width<T>] = {};

template <class T>
Panel<T> panel_at(const Product& product, int64_t k, int64_t depth, int64_t column,
                  int64_t columns) {
  const Matrix& a = product.a;
  const Matrix& b = product.b;
  T* c = static_cast<T*>(product.c) + column;
  const T* bias = product.bias != nullptr ? static_cast<const T*>(product.bias) + column : zeros<T>;
  return {.a = static_cast<const T*>(a.data) + k * a.column_stride,
          .a_row_stride = a.row_stride,
          .a_column_stride = a.column_stride,
          .b = static_cast<const T*>(b.data) + k * b.row_stride + column * b.column_stride,
          .b_stride = b.row_stride,
          .start = k == 0 ? bias : c,
          .start_stride = k == 0 ? 0 : product.n,
          .c = c,
          .c_stride = product.n,
          .depth = depth,
          .columns = columns};
}

// A band of A's rows stays in the second-level cache while all the panels pass over it.
template <class T>
int64_t band_height(int64_t depth) {
  return 420'000 / (int64_t{sizeof(T)} * (depth + 16)) / 12 * 12;
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
// NOLINTEND(modernize-avoid-c-arrays)
