// The usual product. A tile of C stays in registers while k runs: each step loads one row of a
// panel of B, and multiplies it by one element of A for each row of the tile.
#pragma once

#include <tapegrad/tensor/kernels/matmul/panel.hpp>
#include <tapegrad/tensor/kernels/transpose.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays): these arrays are the registers
namespace tapegrad::kernels::TAPEGRAD_TARGET {

// Whether loading part of a batch is as quick as loading all. A narrow panel then needs no padding.
template <class T>
constexpr bool has_masks = sizeof(Batch<T>) >= 32;

template <class T, int rows, int batches>
TAPEGRAD_KERNEL_PART void multiply_tile(const Panel<T>& panel, int64_t row) {
  Batch<T> sums[rows * batches];
#pragma GCC unroll 24
  for (int i = 0; i < rows * batches; ++i) sums[i] = Batch<T>(T{});

  const T* a = panel.a + row * panel.a_row_stride;
  const T* b = panel.b;
  for (int64_t k = 0; k < panel.depth; ++k, a += panel.a_column_stride, b += panel.b_stride) {
#pragma GCC unroll 24
    for (int i = 0; i < rows * batches; ++i) {
      const Batch<T> from_a(a[i / batches * panel.a_row_stride]);
      const Batch<T> from_b =
          batches == 1 && has_masks<T> ? load(b, panel.columns) : load(b + i % batches * width<T>);
      sums[i] = multiply_add(from_a, from_b, sums[i]);
    }
  }

  // The strides are copied, because the compiler must assume that a store could change the panel.
  const int64_t last_lanes = panel.columns - (batches - 1) * width<T>;
  const int64_t start_stride = panel.start_stride;
  const int64_t c_stride = panel.c_stride;
  const T* start = panel.start + row * start_stride;
  T* c = panel.c + row * c_stride;
#pragma GCC unroll 24
  for (int i = 0; i < rows * batches; ++i) {
    const T* from = start + i / batches * start_stride + i % batches * width<T>;
    T* to = c + i / batches * c_stride + i % batches * width<T>;
    if (i % batches < batches - 1 || last_lanes == width<T>) {
      store(to, sums[i] + load(from));
    } else {
      store(to, sums[i] + load(from, last_lanes), last_lanes);
    }
  }
}

template <class T, int batches = panel_batches<T>>
void multiply_panel(const Panel<T>& panel, Range rows) {
  if constexpr (batches > 1) {
    if (panel.columns <= (batches - 1) * width<T>)
      return multiply_panel<T, batches - 1>(panel, rows);
  }
  int64_t row = rows.begin;
  // The last rows are divided evenly, since a tile of 1 or 2 spends its time loading B.
  const auto left = [&] { return rows.end - row; };
  for (; left() > 8 || left() == 6; row += 6) multiply_tile<T, 6, batches>(panel, row);
  for (; left() > 5 || left() == 4; row += 4) multiply_tile<T, 4, batches>(panel, row);
  for (; left() >= 3; row += 3) multiply_tile<T, 3, batches>(panel, row);
  if (left() == 2) multiply_tile<T, 2, batches>(panel, row);
  if (left() == 1) multiply_tile<T, 1, batches>(panel, row);
}

// Copies the panel of B to rows of whole batches, one after another.
template <class T>
TAPEGRAD_KERNEL_PART void pack(Panel<T>& panel, int64_t column_stride, T* packed) {
  const int64_t stride = rounded_up(panel.columns, width<T>);
  const Panel<T> from = panel;
  if (column_stride != 1 && from.b_stride == 1) {
    transpose<true>(packed, stride, from.b, column_stride, from.depth, from.columns);
  } else {
    for (int64_t k = 0; k < from.depth; ++k) {
      const T* row = from.b + k * from.b_stride;
      for_each_batch<T>(from.columns, [&](int64_t j, auto lanes) {
        store(packed + k * stride + j, load_strided(row + j * column_stride, column_stride, lanes));
      });
    }
  }
  panel.b = packed;
  panel.b_stride = stride;
}

template <class T>
TAPEGRAD_KERNEL_PART void multiply_by_tiles(const Product& product, Range rows, Range columns) {
  alignas(64) T packed[max_depth * panel_width<T>];
  const int64_t blocks = product.k <= max_depth ? 1 : (product.k + max_depth - 1) / max_depth;
  const int64_t depth =
      blocks == 1 ? max_depth : (product.k + 16 * blocks - 1) / (16 * blocks) * 16;
  // B is read where it lies, unless its rows are so far apart that they compete for cache sets.
  const bool is_scattered =
      product.b.row_stride > 2 * panel_width<T> && product.m > 24 && product.k > tiny;
  const int64_t band = band_height<T>(least(depth, product.k));
  for (int64_t top = rows.begin; top < rows.end; top += band) {
    for (int64_t k = 0; k == 0 || k < product.k; k += depth) {
      for (int64_t column = columns.begin; column < columns.end; column += panel_width<T>) {
        Panel<T> panel = panel_at<T>(product, k, least(depth, product.k - k), column,
                                     least(panel_width<T>, columns.end - column));
        const bool is_ragged =
            panel.columns % width<T> != 0 && (panel.columns > width<T> || !has_masks<T>);
        if (product.b.column_stride != 1 || is_ragged || is_scattered) {
          pack(panel, product.b.column_stride, packed);
        }
        multiply_panel(panel, {top, least(top + band, rows.end)});
      }
    }
  }
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
// NOLINTEND(modernize-avoid-c-arrays)
