// C = A B + bias: chooses among the kernels in matmul/, by the product's sizes and layout alone.
#include <tapegrad/tensor/kernels/matmul.hpp>
#include <tapegrad/tensor/kernels/matmul/dots.hpp>
#include <tapegrad/tensor/kernels/matmul/skinny.hpp>
#include <tapegrad/tensor/kernels/matmul/tiles.hpp>
#include <tapegrad/tensor/kernels/transpose.hpp>

namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

// Both ways round their sizes up. Dots also total their lanes, and tiles also transpose B.
template <class T>
bool dots_are_quicker(const Product& product) {
  const auto [m, n, k, a, b, c, bias] = product;
  if (a.column_stride != 1 || b.row_stride != 1 || k < tiny) return false;
  return m * rounded_up(n, dots<T>) * (rounded_up(k, width<T>) + 2 * width<T>) <
         (m + 8) * rounded_up(n, width<T>) * k;
}

template <class T>
TAPEGRAD_KERNEL_PART void multiply_not_tiny(const Product& product, Range rows, Range columns) {
  if (product.m == 0 || product.n == 0) return;
  if (product.k == 1 && product.b.column_stride == 1 && product.bias == nullptr) {
    return multiply_outer<T>(product, rows, columns);
  }
  if constexpr (std::floating_point<T>) {
    if (dots_are_quicker<T>(product)) return multiply_by_dots<T>(product, rows, columns);
  }
  if (product.m == 1 && (product.b.column_stride == 1 || product.n == 1))
    return multiply_row<T>(product, columns);
  multiply_by_tiles<T>(product, rows, columns);
}

template <class T>
TAPEGRAD_KERNEL void multiply(const Product& product, Range rows, Range columns) {
  if (product.n > width<T> || product.k > tiny || product.m > tiny) {
    return multiply_not_tiny<T>(product, rows, columns);
  }
  if (product.m < 4) return multiply_tiny<T, 1>(product, rows.begin, rows.end);
  multiply_tiny<T>(product, rows.begin, rows.end);
}

template <class T>
TAPEGRAD_KERNEL void transpose_plane(void* out, int64_t out_stride, const void* in,
                                     int64_t in_stride, int64_t rows, int64_t columns) {
  // A band of rows at a time keeps the lines being written in cache.
  for (int64_t r = 0; r < rows; r += 32) {
    transpose<false>(static_cast<T*>(out) + r * out_stride, out_stride,
                     static_cast<const T*>(in) + r, in_stride, least(32, rows - r), columns);
  }
}

template <class T>
constexpr Matmul row{multiply<T>, transpose_plane<T>, width<T>};

}  // namespace

constinit const ByDType<Matmul> matmul{row<float>, row<double>, row<int64_t>};

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
