// Shares a matrix product among threads, and walks the batch dims.
#include <tapegrad/tensor/kernels/arithmetic.hpp>
#include <tapegrad/tensor/kernels/matmul.hpp>
#include <tapegrad/tensor/matmul.hpp>
#include <tapegrad/tensor/parallel.hpp>
#include <tapegrad/tensor/reduce.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace tapegrad {
namespace {

using kernels::Range;

// k is cut into slabs where it is so long that one sum would round badly. It is also halved where
// it dwarfs C, as a tall batch does in a weight's gradient: each thread can then keep to the rows
// that it has. Slabs depend on the product alone, so threads do not change a bit.
int64_t slabs_for(const Product& product) {
  const auto& [m, n, k, a, b, c, bias] = product;
  if (k < 128) return 1;
  const bool is_row_of_ones = m == 1 && a.column_stride == 0;  // which should sum as `sum` does
  const int64_t longest_sum = is_row_of_ones ? 2048 : 16384;
  if (k > longest_sum) return (k + longest_sum - 1) / longest_sum;
  const bool sums_over_batch = a.row_stride <= 1;  // A is a transposed gradient, or ones
  return sums_over_batch && k * (m + n) >= 8 * m * n ? 2 : 1;
}

// Lanes run along the rows of C, so a tall, thin C would leave most of them idle. Its transpose,
// B^T A^T, fills them. So do dot products, where A's rows and B's columns both run along k.
bool is_thin(const Product& product, const kernels::Matmul& kernel) {
  const auto& [m, n, k, a, b, c, bias] = product;
  return m > 16 && 4 * n <= kernel.lanes && k >= 16 &&
         (n == 1 || a.column_stride != 1 || b.row_stride != 1);
}

// Whether planning would take a noticeable part of the time: below about 2,500 batches of work.
bool is_small(const Product& product) {
  const auto& [m, n, k, a, b, c, bias] = product;
  const bool may_overflow = std::max({m, n, k}) >= 4096;
  return !may_overflow && (m + 2) * (n + 16) * (k + 2) < 2500 * 16;
}

// A core does about one batch of multiply-adds in a cycle, and B must be read in any case.
double cycles_for(const Product& product, const kernels::Matmul& kernel) {
  return static_cast<double>(product.m + 2) * static_cast<double>(product.n + kernel.lanes - 1) *
         static_cast<double>(product.k + 2) / static_cast<double>(kernel.lanes);
}

// One large product, cut into pieces that threads can take.
class Plan {
 public:
  void prepare(const Product& wanted, const kernels::Matmul& kernel, DType dtype) {
    wanted_ = &wanted;
    kernel_ = &kernel;
    dtype_ = dtype;
    product_ = wanted;
    const auto [m, n, k, a, b, c, bias] = wanted;

    is_flipped_ = is_thin(wanted, kernel);
    if (is_flipped_) {  // a single column is its own transpose
      product_ = {n, m, k, transposed(b), transposed(a), n == 1 ? c : room_for(flipped_, 1)};
    }

    slabs_ = slabs_for(wanted);
    if (slabs_ > 1) room_for(later_, slabs_ - 1);
  }

  [[nodiscard]] double cycles() const { return cycles_for(product_, *kernel_); }

  // Each thread reads all of one operand and its own part of the other, so the larger is divided.
  void run(Share share) const {
    const int64_t m = product_.m;
    const int64_t n = product_.n;
    if (share.count == 1 && slabs_ == 1) return kernel_->multiply(product_, {0, m}, {0, n});
    const bool by_columns =
        n > m && n >= 4 * kernel_->lanes && (product_.b.column_stride != 1 || m < 12);
    const int64_t step = by_columns ? kernel_->lanes : 2;
    const int64_t length = by_columns ? n : m;
    const int64_t padded = (length + step - 1) / step * step;
    share.of(slabs_ * padded, step, [&](int64_t begin, int64_t end) {
      for (int64_t index = begin / padded; index * padded < end; ++index) {
        const int64_t first = index * padded;
        const Range part{std::max(begin, first) - first, std::min(end - first, length)};
        kernel_->multiply(slab(index), by_columns ? Range{0, m} : part,
                          by_columns ? part : Range{0, n});
      }
    });
  }

  // Adds up the slabs, and undoes the transposition.
  void finish() const {
    const int64_t count = product_.m * product_.n;
    if (slabs_ == 2) add(product_.c, later_->elements(), 1, count);
    if (slabs_ > 2) {
      const Array later = Array::borrow(later_->elements(), {slabs_ - 1, count}, dtype_, nullptr);
      const Array rest = reduce("matmul", Fold::sum, later, {1, slabs_ - 1, count}, {count});
      add(product_.c, rest.data(), 1, count);
    }
    if (!is_flipped_) return;
    const auto& [m, n, k, a, b, c, bias] = *wanted_;
    if (n > 1) kernel_->transpose(c, n, product_.c, m, m, n);
    if (bias != nullptr) add(c, bias, m, n);
  }

 private:
  void* room_for(Counted<Buffer>& buffer, int64_t copies_of_c) const {
    buffer = Buffer::allocate(
        static_cast<std::size_t>(copies_of_c * wanted_->m * wanted_->n * size_of(dtype_)));
    return buffer->elements();
  }

  // The first slab's result goes to C, and the others' to `later_`.
  [[nodiscard]] Product slab(int64_t index) const {
    Product part = product_;
    const int64_t depth = (part.k + slabs_ - 1) / slabs_;
    part.k = std::min(depth, part.k - index * depth);
    if (index == 0) return part;
    part.a.data = advance(part.a.data, index * depth * part.a.column_stride, dtype_);
    part.b.data = advance(part.b.data, index * depth * part.b.row_stride, dtype_);
    part.c = advance(later_->elements(), (index - 1) * part.m * part.n, dtype_);
    part.bias = nullptr;
    return part;
  }

  // Adds `row` to each row of `sums`. A single column goes quicker as one row, plus a number.
  void add(void* sums, const void* row, int64_t rows, int64_t columns) const {
    const bool is_number = columns == 1;
    if (is_number) std::swap(rows, columns);
    kernels::arithmetic(dtype_).add({sums, columns, {{sums, columns, false}, {row, 0, is_number}}},
                                    {0, rows}, {0, columns});
  }

  const Product* wanted_;
  const kernels::Matmul* kernel_;
  DType dtype_;
  Product product_;  // `wanted_`, or its transpose
  bool is_flipped_ = false;
  int64_t slabs_ = 1;
  Counted<Buffer> flipped_;
  Counted<Buffer> later_;
};

[[gnu::noinline]] void multiply_large(std::span<const Product> products,
                                      const kernels::Matmul& kernel, DType dtype) {
  std::array<Plan, 3> room;
  const std::span<Plan> plans(room.data(), products.size());
  double cycles = 0;
  for (std::size_t i = 0; i < products.size(); ++i) {
    room.at(i).prepare(products[i], kernel, dtype);
    cycles += room[i].cycles();
  }
  in_parallel(cycles, [plans](Share share) {
    for (const Plan& plan : plans) plan.run(share);
  });
  for (const Plan& plan : plans) plan.finish();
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

void multiply(std::span<const Product> products, DType dtype) {
  const kernels::Matmul& kernel = kernels::matmul(dtype);
  for (const Product& product : products) {
    if (!is_small(product) || slabs_for(product) > 1 || is_thin(product, kernel))
      return multiply_large(products, kernel, dtype);
  }
  for (const Product& product : products) kernel.multiply(product, {0, product.m}, {0, product.n});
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
    multiply({&first, 1}, dtype);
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
