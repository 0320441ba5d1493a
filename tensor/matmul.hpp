// Matrix products of arrays. These alone read strides, so a transposed operand is never copied.
#pragma once

#include <tapegrad/tensor/array.hpp>

#include <span>

namespace tapegrad {

// Element [i, j] is at data + i * row_stride + j * column_stride.
struct Matrix {
  const void* data;
  int64_t row_stride;
  int64_t column_stride;
};

inline Matrix transposed(const Matrix& matrix) {
  return {matrix.data, matrix.column_stride, matrix.row_stride};
}

// C = A B + bias, where A is [m, k], B is [k, n], C is row-major, and the bias is a row or null.
struct Product {
  int64_t m, n, k;
  Matrix a, b;
  void* c;
  const void* bias = nullptr;
};

// Computes up to three products, of which none reads another's result. Threads wake once for all.
void multiply(std::span<const Product> products, DType dtype);

// A matrix of any size that holds only ones. On the left of a product, it sums the rows.
inline Matrix all_ones(DType dtype) {
  return with_type(dtype, []<class T>() {
    static constexpr T one = 1;
    return Matrix{&one, 0, 0};
  });
}

// The last two dims of an array.
inline Matrix matrix_of(const Array& array) {
  if (array.is_contiguous()) return {array.data(), array.shape().end()[-1], 1};
  const Shape strides = array.strides();
  return {array.data(), strides[-2], strides[-1]};
}

// [..., m, k] times [..., k, n], with the leading dims broadcast.
[[nodiscard]] Array batched_product(const Array& a, const Array& b);

}  // namespace tapegrad
