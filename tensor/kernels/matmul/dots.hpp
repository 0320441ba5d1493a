// The product as dot products. When A's rows and B's columns both run along k, so can the lanes.
// B then needs no transposing, but each result must be totalled across the lanes.
#pragma once

#include <tapegrad/tensor/kernels/matmul/panel.hpp>
#include <tapegrad/tensor/kernels/shuffle.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays): these arrays are the registers
namespace tapegrad::kernels::TAPEGRAD_TARGET {

// A tile is a few rows of this many dot products.
template <class T>
constexpr int dots = width<T> < 4 ? 2 : 4;

// Each exchange and add merges two batches, until lane j holds the total of sums[j].
template <class T>
Batch<T> totals_of(Batch<T>* sums) {
#pragma GCC unroll 2
  for (int j = 0; j < dots<T>; j += 2) {
    exchange<1>(sums[j], sums[j + 1], EachLane<T>{});
    sums[j] += sums[j + 1];
  }
  if constexpr (dots<T> == 4) {
    exchange<2>(sums[0], sums[2], EachLane<T>{});
    sums[0] += sums[2];
  }
  return fold_lanes<dots<T>>(sums[0], [](auto x, auto y) { return x + y; });
}

template <class T, int rows>
void multiply_dots(const Panel<T>& panel, int64_t column_stride, int64_t row) {
  const T* a = panel.a + row * panel.a_row_stride;
  const T* b[dots<T>];
  Batch<T> sums[rows * dots<T>];
#pragma GCC unroll 4
  for (int j = 0; j < dots<T>; ++j) b[j] = panel.b + least(j, panel.columns - 1) * column_stride;
#pragma GCC unroll 24
  for (int i = 0; i < rows * dots<T>; ++i) sums[i] = Batch<T>(T{});

  for_each_batch<T>(panel.depth, [&](int64_t k, auto lanes) {
#pragma GCC unroll 24
    for (int i = 0; i < rows * dots<T>; ++i) {
      const Batch<T> from_a = load(a + i / dots<T> * panel.a_row_stride + k, lanes);
      sums[i] = multiply_add(from_a, load(b[i % dots<T>] + k, lanes), sums[i]);
    }
  });
#pragma GCC unroll 6
  for (int i = 0; i < rows; ++i) {
    const Batch<T> start = load(panel.start + (row + i) * panel.start_stride, panel.columns);
    store(panel.c + (row + i) * panel.c_stride, totals_of(sums + i * dots<T>) + start,
          panel.columns);
  }
}

// Covers whole tiles from `rows.begin` on, and returns the first row that is left.
template <class T, int tile_rows>
TAPEGRAD_KERNEL_PART int64_t multiply_dot_tiles(Panel<T> panel, int64_t column_stride, Range rows) {
  const int64_t end = rows.end - (rows.end - rows.begin) % tile_rows;
  if (end == rows.begin) return end;
  for (int64_t left = panel.columns;; left -= dots<T>) {
    panel.columns = least(left, dots<T>);
    for (int64_t row = rows.begin; row < end; row += tile_rows) {
      multiply_dots<T, tile_rows>(panel, column_stride, row);
    }
    if (left <= dots<T>) return end;
    panel.b += dots<T> * column_stride;
    if (panel.start != zeros<T>) panel.start += dots<T>;
    panel.c += dots<T>;
  }
}

template <class T>
TAPEGRAD_KERNEL_PART void multiply_by_dots(const Product& product, Range rows, Range columns) {
  constexpr int64_t depth = max_depth * width<T>;
  constexpr int tile_rows = panel_batches<T> == 4 ? 4 : 3;
  const int64_t band = band_height<T>(least(depth, product.k));
  for (int64_t top = rows.begin; top < rows.end; top += band) {
    const int64_t end = least(top + band, rows.end);
    for (int64_t k = 0; k < product.k; k += depth) {
      const Panel<T> panel = panel_at<T>(product, k, least(depth, product.k - k), columns.begin,
                                         columns.end - columns.begin);
      const int64_t rest =
          multiply_dot_tiles<T, tile_rows>(panel, product.b.column_stride, {top, end});
      multiply_dot_tiles<T, 1>(panel, product.b.column_stride, {rest, end});
    }
  }
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
// NOLINTEND(modernize-avoid-c-arrays)
