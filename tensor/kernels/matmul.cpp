// C = A B + bias. A tile of C stays in registers while k runs: each step loads one row of a panel
// of B, and multiplies it by one element of A for each row of the tile.
#include <tapegrad/tensor/formulas/lanes.hpp>
#include <tapegrad/tensor/kernels/matmul.hpp>
#include <tapegrad/tensor/kernels/transpose.hpp>

// NOLINTBEGIN(modernize-avoid-c-arrays): these arrays are the registers
namespace tapegrad::kernels::TAPEGRAD_TARGET {
namespace {

// A tile is 6 rows of this many batches: 24 of AVX-512's 32 registers, or 12 of the others' 16.
template <class T>
constexpr int panel_batches = std::integral<T> ? 1 : (sizeof(Batch<T>) == 64 ? 4 : 2);

template <class T>
constexpr int64_t panel_width = panel_batches<T>* width<T>;

// k is taken in blocks of this length, so that a panel stays in cache and long sums round less.
constexpr int64_t max_depth = 256;

constexpr int64_t tiny = 8;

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
Panel<T> panel_at(const Product& product, int64_t k, int64_t depth, int64_t column,
                  int64_t columns) {
  static constexpr T zeros[panel_width<T>] = {};
  const Matrix& a = product.a;
  const Matrix& b = product.b;
  T* c = static_cast<T*>(product.c) + column;
  const T* bias = product.bias != nullptr ? static_cast<const T*>(product.bias) + column : zeros;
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
      sums[i] = multiply_add(from_a, load(b + i % batches * width<T>), sums[i]);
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
  // 8 rows go as 4 and 4, since a tile of 2 would spend its time loading B.
  for (; rows.end - row >= 6 && rows.end - row != 8; row += 6) {
    multiply_tile<T, 6, batches>(panel, row);
  }
  for (; rows.end - row >= 4; row += 4) multiply_tile<T, 4, batches>(panel, row);
  for (; row < rows.end; ++row) multiply_tile<T, 1, batches>(panel, row);
}

// Copies the panel of B to rows of whole batches, one after another.
template <class T>
TAPEGRAD_KERNEL_PART void pack(Panel<T>& panel, int64_t column_stride, T* packed) {
  const int64_t stride = (panel.columns + width<T> - 1) / width<T> * width<T>;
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
  // A band of A's rows stays in the second-level cache while all the panels pass over it.
  const int64_t band = 320'000 / (int64_t{sizeof(T)} * (least(depth, product.k) + 16)) / 6 * 6;
  for (int64_t top = rows.begin; top < rows.end; top += band) {
    for (int64_t k = 0; k == 0 || k < product.k; k += depth) {
      for (int64_t column = columns.begin; column < columns.end; column += panel_width<T>) {
        Panel<T> panel = panel_at<T>(product, k, least(depth, product.k - k), column,
                                     least(panel_width<T>, columns.end - column));
        if (product.b.column_stride != 1 || panel.columns % width<T> != 0 || is_scattered) {
          pack(panel, product.b.column_stride, packed);
        }
        multiply_panel(panel, {top, least(top + band, rows.end)});
      }
    }
  }
}

// For a few rows of A, transposing B would cost more than the product. Lanes then run along k, and
// a few dot products are made at once.
template <class T>
constexpr int dots = width<T> < 4 ? 2 : 4;

template <class T>
void multiply_dots(const Panel<T>& panel, int64_t column_stride, int64_t row) {
  const T* a = panel.a + row * panel.a_row_stride;
  const T* b[dots<T>];
  Batch<T> sums[dots<T>];
#pragma GCC unroll 4
  for (int j = 0; j < dots<T>; ++j) {
    b[j] = panel.b + least(j, panel.columns - 1) * column_stride;
    sums[j] = Batch<T>(T{});
  }
  for_each_batch<T>(panel.depth, [&](int64_t k, auto lanes) {
#pragma GCC unroll 4
    for (int j = 0; j < dots<T>; ++j) {
      sums[j] = multiply_add(load(a + k, lanes), load(b[j] + k, lanes), sums[j]);
    }
  });

  // Each exchange and add merges two batches, until lane j holds dot product j.
#pragma GCC unroll 2
  for (int j = 0; j < dots<T>; j += 2) {
    exchange<1>(sums[j], sums[j + 1], EachLane<T>{});
    sums[j] += sums[j + 1];
  }
  if constexpr (dots<T> == 4) {
    exchange<2>(sums[0], sums[2], EachLane<T>{});
    sums[0] += sums[2];
  }
  const Batch<T> totals = fold_lanes<dots<T>>(sums[0], [](auto x, auto y) { return x + y; });
  store(panel.c + row * panel.c_stride,
        totals + load(panel.start + row * panel.start_stride, panel.columns), panel.columns);
}

template <class T>
TAPEGRAD_KERNEL_PART void multiply_by_dots(const Product& product, Range rows, Range columns) {
  constexpr int64_t depth = max_depth * width<T>;
  for (int64_t k = 0; k < product.k; k += depth) {
    for (int64_t column = columns.begin; column < columns.end; column += dots<T>) {
      const Panel<T> panel = panel_at<T>(product, k, least(depth, product.k - k), column,
                                         least(dots<T>, columns.end - column));
      for (int64_t row = rows.begin; row < rows.end; ++row) {
        multiply_dots(panel, product.b.column_stride, row);
      }
    }
  }
}

// A product whose rows fit in one batch, and which is too small to repay any preparation.
template <class T>
TAPEGRAD_KERNEL_PART void multiply_tiny(const Product& product, Range rows) {
  const auto [m, n, depth, a, b, c, bias] = product;
  const Batch<T> start = bias != nullptr ? load(static_cast<const T*>(bias), n) : Batch<T>(T{});
  for (int64_t top = rows.begin; top < rows.end; top += 4) {
    const T* from_a[4];
    Batch<T> sums[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      from_a[i] = static_cast<const T*>(a.data) + least(top + i, rows.end - 1) * a.row_stride;
      sums[i] = start;
    }
    for (int64_t k = 0; k < depth; ++k) {
      const T* row = static_cast<const T*>(b.data) + k * b.row_stride;
      const Batch<T> from_b = n == 1 ? Batch<T>(*row) : load_strided(row, b.column_stride, n);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        sums[i] = multiply_add(Batch<T>(from_a[i][k * a.column_stride]), from_b, sums[i]);
      }
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      if (top + i < rows.end) store(static_cast<T*>(c) + (top + i) * n, sums[i], n);
    }
  }
}

// With k = 1, each row of C is a multiple of B. This is the weight gradient of a batch of one.
template <class T>
TAPEGRAD_KERNEL_PART void multiply_outer(const Product& product, Range rows, Range columns) {
  const T* b = static_cast<const T*>(product.b.data) + columns.begin;
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const Batch<T> from_a(static_cast<const T*>(product.a.data)[row * product.a.row_stride]);
    T* c = static_cast<T*>(product.c) + row * product.n + columns.begin;
    map(
        columns.end - columns.begin, c, [&](const Batch<T>& from_b) { return from_a * from_b; }, b);
  }
}

template <class T>
TAPEGRAD_KERNEL void multiply(const Product& product, Range rows, Range columns) {
  if (product.n <= width<T> && product.k <= tiny && product.m <= tiny) {
    return multiply_tiny<T>(product, rows);
  }
  if (product.k == 1 && product.b.column_stride == 1 && product.bias == nullptr) {
    return multiply_outer<T>(product, rows, columns);
  }
  const bool runs_along_k = product.a.column_stride == 1 && product.b.row_stride == 1;
  const bool few_rows = product.m <= 8 && product.m * width<T> <= product.k;
  if (runs_along_k && (few_rows || (product.n <= 2 && product.k >= 8))) {
    multiply_by_dots<T>(product, rows, columns);
  } else {
    multiply_by_tiles<T>(product, rows, columns);
  }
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
// NOLINTEND(modernize-avoid-c-arrays)
