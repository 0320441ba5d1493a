// Shares a matrix product among threads, and walks the batch dims.
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/kernels/arithmetic.hpp>
#include <tapegrad/tensor/kernels/matmul.hpp>
#include <tapegrad/tensor/matmul.hpp>
#include <tapegrad/tensor/parallel.hpp>

namespace tapegrad {
namespace {

constexpr int64_t longest_sum = 16384;

// A core does about one batch of multiply-adds in a cycle, and B must be read in any case.
double cycles_for(const Product& product, const kernels::Matmul& kernel) {
  return static_cast<double>(product.m + 4) * static_cast<double>(product.n + kernel.lanes - 1) *
         static_cast<double>(product.k + 2) / static_cast<double>(kernel.lanes);
}

// Each thread reads all of one operand and its own part of the other, so the larger is divided.
[[gnu::noinline]] void multiply_large(const Product& product, const kernels::Matmul& kernel) {
  const double cycles = cycles_for(product, kernel);
  if (product.n > product.m && product.n >= 4 * kernel.lanes &&
      (product.b.column_stride != 1 || product.m < 12)) {
    parallel_for(product.n, cycles / static_cast<double>(product.n), kernel.lanes,
                 [&](int64_t begin, int64_t end) {
                   kernel.multiply(product, {0, product.m}, {begin, end});
                 });
  } else {
    parallel_for(product.m, cycles / static_cast<double>(product.m), 2,
                 [&](int64_t begin, int64_t end) {
                   kernel.multiply(product, {begin, end}, {0, product.n});
                 });
  }
}

// Lanes run along the rows of C, so a tall, thin C would leave most of them idle. Its transpose,
// B^T A^T, fills them.
[[gnu::noinline]] void multiply_thin(const Product& product, DType dtype) {
  const auto [m, n, k, a, b, c, bias] = product;
  const Array result = Array::borrow(c, {m, n}, dtype, nullptr);
  if (n == 1) {
    multiply({n, m, k, transposed(b), transposed(a), c}, dtype);
  } else {
    const Array flipped("matmul", {n, m}, dtype);
    multiply({n, m, k, transposed(b), transposed(a), flipped.mutable_data()}, dtype);
    copy_into("matmul", result, flipped.transposed(0, 1));
  }
  if (bias != nullptr) {
    const Array row = Array::borrow(const_cast<void*>(bias), {n}, dtype, nullptr);
    elementwise_into("matmul", kernels::arithmetic(dtype).add, result, {result, row});
  }
}

// A very long sum is taken in halves, so that its rounding error grows with the log of its length.
[[gnu::noinline]] void multiply_in_halves(const Product& product, DType dtype) {
  const auto [m, n, k, a, b, c, bias] = product;
  const int64_t half = k / 512 * 256;
  const Matrix later_a{advance(a.data, half * a.column_stride, dtype), a.row_stride,
                       a.column_stride};
  const Matrix later_b{advance(b.data, half * b.row_stride, dtype), b.row_stride, b.column_stride};
  const Array later("matmul", {m, n}, dtype);
  multiply({m, n, half, a, b, c, bias}, dtype);
  multiply({m, n, k - half, later_a, later_b, later.mutable_data()}, dtype);
  const Array result = Array::borrow(c, {m, n}, dtype, nullptr);
  elementwise_into("matmul", kernels::arithmetic(dtype).add, result, {result, later});
}

Shape batch_dims(const Array& array) {
  return array.shape().without(array.rank() - 1).without(array.rank() - 2);
}

// Where matrix number `index` of the broadcast batch begins in `array`.
int64_t batch_offset(const Array& array, const Shape& strides, const Shape& batch, int64_t index) {
  int64_t offset = 0;
  for (int dim = -1; dim >= 2 - array.rank(); --dim) {
    if (array.shape()[dim - 2] != 1) offset += index % batch[dim] * strides[dim - 2];
    index /= batch[dim];
  }
  return offset;
}

}  // namespace

void multiply(const Product& product, DType dtype) {
  const kernels::Matmul& kernel = kernels::matmul(dtype);
  if (product.m == 0 || product.n == 0) return;
  if (product.k > longest_sum) return multiply_in_halves(product, dtype);
  if (product.m <= 16 && product.n <= 16) {
    return kernel.multiply(product, {0, product.m}, {0, product.n});
  }
  if (4 * product.n <= kernel.lanes && product.k >= 16) return multiply_thin(product, dtype);
  multiply_large(product, kernel);
}

Array batched_product(const Array& a, const Array& b) {
  const DType dtype = a.dtype();
  const int64_t m = a.shape()[-2];
  const int64_t n = b.shape()[-1];
  const Shape batch = broadcast("matmul", batch_dims(a), batch_dims(b));
  Array c("matmul", batch.inserting(batch.rank(), n).inserting(batch.rank(), m), dtype);
  if (c.numel() == 0) return c;

  Product first{m, n, a.shape()[-1], matrix_of(a), matrix_of(b), c.mutable_data()};
  const int64_t count = c.numel() / (m * n);
  if (count == 1 || (b.rank() == 2 && a.is_contiguous())) {  // the batch is only more rows of A
    first.m *= count;
    multiply(first, dtype);
    return c;
  }

  const Shape a_strides = a.strides();
  const Shape b_strides = b.strides();
  const kernels::Matmul& kernel = kernels::matmul(dtype);
  parallel_for(count, cycles_for(first, kernel) + 100, 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      Product product = first;
      product.a.data = advance(a.data(), batch_offset(a, a_strides, batch, i), dtype);
      product.b.data = advance(b.data(), batch_offset(b, b_strides, batch, i), dtype);
      product.c = advance(first.c, i * m * n, dtype);
      kernel.multiply(product, {0, m}, {0, n});
    }
  });
  return c;
}

}  // namespace tapegrad
