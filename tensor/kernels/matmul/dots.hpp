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
void multiply_dots(const Panel<T>& panel, int64_t column_stride, int64_t row, int64_t column,
                   int64_t columns) {
  const T* a = panel.a + row * panel.a_row_stride;
  const T* b[dots<T>];
  Batch<T> sums[rows * dots<T>];
#pragma GCC unroll 4
  for (int j = 0; j < dots<T>; ++j)
    b[j] = panel.b + (column + least(j, columns - 1)) * column_stride;
#pragma GCC unroll 24
  for (int i = 0; i < rows * dots<T>; ++i) sums[i] = Batch<T>(T{});

  for_each_batch<T>(panel.depth, [&](int64_t k, auto lanes) {
#pragma GCC unroll 24
    for (int i = 0; i < rows * dots<T>; ++i) {
      const Batch<T> from_a = load(a + i / dots<T> * panel.a_row_stride + k, lanes);
      sums[i] = multiply_add(from_a, load(b[i % dots<T>] + k, lanes), sums[i]);
    }
  });
  const T* start = panel.start == zeros<T> ? zeros<T> : panel.start + column;
#pragma GCC unroll 6
  for (int i = 0; i < rows; ++i) {
    const Batch<T> before = load(start + (row + i) * panel.start_stride, columns);
    store(panel.c + (row + i) * panel.c_stride + column, totals_of(sums + i * dots<T>) + before,
          columns);
  }
}

// One block of k, for rows that make whole tiles.
template <class T, int tile_rows>
TAPEGRAD_KERNEL_PART void multiply_dot_tiles(const Product& product, int64_t k, int64_t depth,
                                             Range rows, Range columns) {
  const Panel<T> panel = panel_at<T>(product, k, depth, columns.begin, columns.end - columns.begin);
  const int64_t column_stride = product.b.column_stride;
  const auto down = [&](int64_t column, int64_t count) {
    for (int64_t row = rows.begin; row < rows.end; row += tile_rows) {
      multiply_dots<T, tile_rows>(panel, column_stride, row, column, count);
    }
  };
  int64_t column = 0;
  for (; column + dots<T> <= panel.columns; column += dots<T>) down(column, dots<T>);
  if (column < panel.columns) down(column, panel.columns - column);
}

template <class T>
TAPEGRAD_KERNEL_PART void multiply_by_dots(const Product& product, Range rows, Range columns) {
  constexpr int tile_rows = panel_batches<T> == 4 ? 4 : 3;
  const int64_t tiled_end = rows.end - (rows.end - rows.begin) % tile_rows;
  for (int64_t k = 0; k < product.k; k += max_depth * width<T>) {
    const int64_t depth = least(max_depth * width<T>, product.k - k);
    for (int64_t top = rows.begin; top < tiled_end;) {
      const Range band{top, least(top + band_height<T>(depth), tiled_end)};
      multiply_dot_tiles<T, tile_rows>(product, k, depth, band, columns);
      top = band.end;
    }
    if (tiled_end < rows.end)
      multiply_dot_tiles<T, 1>(product, k, depth, {tiled_end, rows.end}, columns);
  }
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
// NOLINTEND(modernize-avoid-c-arrays)
