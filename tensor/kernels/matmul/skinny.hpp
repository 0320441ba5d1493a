// Products in which a size is 1, or all are tiny.
#pragma once

#include <tapegrad/tensor/kernels/matmul/panel.hpp>
#include <tapegrad/tensor/kernels/transpose.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays): these arrays are the registers
namespace tapegrad::kernels::TAPEGRAD_TARGET {

// Adds the terms [k, end) of one row of A to `totals`, in sums of `part` terms that are themselves
// made of shorter sums. Short sums round less, and the CPU runs several at once.
template <int64_t part, int batches, class T, class Lanes>
void add_terms(Batch<T>* totals, const Panel<T>& panel, int64_t k, int64_t end, Lanes lanes) {
  for (; k < end; k += part) {
    Batch<T> sums[batches];
#pragma GCC unroll 4
    for (Batch<T>& sum : sums) sum = Batch<T>(T{});
    const int64_t stop = least(k + part, end);
    if constexpr (part > 8) {
      add_terms<8, batches>(sums, panel, k, stop, lanes);
    } else {
      for (int64_t at = k; at < stop; ++at) {
        const Batch<T> from_a(panel.a[at * panel.a_column_stride]);
        const T* b = panel.b + at * panel.b_stride;
#pragma GCC unroll 4
        for (int j = 0; j < batches; ++j)
          sums[j] = multiply_add(from_a, load(b + j * width<T>, lanes), sums[j]);
      }
    }
#pragma GCC unroll 4
    for (int j = 0; j < batches; ++j) totals[j] += sums[j];
  }
}

// One row of A. This is how a bias's gradient is summed.
template <class T, int batches, class Lanes>
void multiply_row_panel(const Panel<T>& panel, Lanes lanes) {
  Batch<T> totals[batches];
#pragma GCC unroll 4
  for (Batch<T>& total : totals) total = Batch<T>(T{});
  add_terms<64, batches>(totals, panel, 0, panel.depth, lanes);
#pragma GCC unroll 4
  for (int j = 0; j < batches; ++j) {
    store(panel.c + j * width<T>, totals[j] + load(panel.start + j * width<T>, lanes), lanes);
  }
}

template <class T>
TAPEGRAD_KERNEL_PART void multiply_row(const Product& product, Range columns) {
  for (int64_t k = 0; k == 0 || k < product.k; k += max_depth) {
    const auto panel = [&](int64_t column) {
      return panel_at<T>(product, k, least(max_depth, product.k - k), column, 0);
    };
    int64_t column = columns.begin;
    for (; column + panel_width<T> <= columns.end; column += panel_width<T>) {
      multiply_row_panel<T, panel_batches<T>>(panel(column), AllLanes{});
    }
    for_each_batch<T>(columns.end - column, [&](int64_t i, auto lanes) {
      multiply_row_panel<T, 1>(panel(column + i), lanes);
    });
  }
}

// A product whose rows fit in one batch, and which is too small to repay any preparation.
template <class T, int rows>
void multiply_tiny_rows(const Product& product, int64_t top) {
  const auto& [m, n, depth, a, b, c, bias] = product;
  Batch<T> sums[rows];
#pragma GCC unroll 4
  for (Batch<T>& sum : sums)
    sum = bias != nullptr ? load(static_cast<const T*>(bias), n) : Batch<T>(T{});
  const T* from_a = static_cast<const T*>(a.data) + top * a.row_stride;
  const T* from_b = static_cast<const T*>(b.data);
  const int64_t gap = n == 1 ? 1 : b.column_stride;
  for (int64_t k = 0; k < depth; ++k, from_a += a.column_stride, from_b += b.row_stride) {
    const Batch<T> row = load_strided(from_b, gap, n);
#pragma GCC unroll 4
    for (int i = 0; i < rows; ++i)
      sums[i] = multiply_add(Batch<T>(from_a[i * a.row_stride]), row, sums[i]);
  }
  const int64_t columns = n;
  T* to = static_cast<T*>(c) + top * columns;
#pragma GCC unroll 4
  for (int i = 0; i < rows; ++i) store(to + i * columns, sums[i], columns);
}

template <class T, int rows = 4>
TAPEGRAD_KERNEL_PART void multiply_tiny(const Product& product, int64_t top, int64_t end) {
  for (; top + rows <= end; top += rows) multiply_tiny_rows<T, rows>(product, top);
  if constexpr (rows > 1) {
    if (top < end) multiply_tiny<T, 1>(product, top, end);
  }
}

// With k = 1, each row of C is a multiple of B. This is the weight gradient of a batch of one.
template <class T>
TAPEGRAD_KERNEL_PART void multiply_outer(const Product& product, Range rows, Range columns) {
  const T* a = static_cast<const T*>(product.a.data);
  const T* b = static_cast<const T*>(product.b.data) + columns.begin;
  T* c = static_cast<T*>(product.c) + columns.begin;
  const int64_t a_stride = product.a.row_stride;
  const int64_t c_stride = product.n;
  const int64_t count = columns.end - columns.begin;
  if (count < 4 * width<T> && (rows.end - rows.begin) * c_stride <= 4096) {  // short rows, in cache
    return for_each_batch<T>(count, [&](int64_t j, auto lanes) {
      const Batch<T> from_b = load(b + j, lanes);
      for (int64_t row = rows.begin; row < rows.end; ++row) {
        store(c + row * c_stride + j, Batch<T>(a[row * a_stride]) * from_b, lanes);
      }
    });
  }
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const Batch<T> from_a(a[row * a_stride]);
    map(
        count, c + row * c_stride, [&](const Batch<T>& from_b) { return from_a * from_b; }, b);
  }
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
// NOLINTEND(modernize-avoid-c-arrays)
