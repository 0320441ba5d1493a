// Each source file in this folder is compiled once for each instruction set, into the namespace of
// that name, and exports one constant table of function pointers with a row for each dtype.
#pragma once

#include <tapegrad/tensor/dtype.hpp>
#include <tapegrad/tensor/isa.hpp>

namespace tapegrad::kernels {

// A plain array, because std::array's members would be compiled into every kernel object.
template <class Row>
using ByDType = Row[3];  // NOLINT(modernize-avoid-c-arrays)

template <class Row, const Row*... tables>
const Row* choose() {
  static constexpr const Row* by_isa[] = {tables...};  // NOLINT(modernize-avoid-c-arrays)
  return by_isa[static_cast<int>(active_isa())];
}

}  // namespace tapegrad::kernels

#if defined(__x86_64__)
#define TAPEGRAD_ACTIVE(Row, table) choose<Row, baseline::table, avx2::table, avx512::table>()
#else
#define TAPEGRAD_ACTIVE(Row, table) baseline::table
#endif

// Declares the three copies of a table, and `table(dtype)`, which returns the row to use.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TAPEGRAD_KERNEL_TABLE(Row, table)                        \
  namespace baseline {                                           \
  extern const ByDType<Row> table;                               \
  }                                                              \
  namespace avx2 {                                               \
  extern const ByDType<Row> table;                               \
  }                                                              \
  namespace avx512 {                                             \
  extern const ByDType<Row> table;                               \
  }                                                              \
  inline const Row& table(DType dtype) {                         \
    return TAPEGRAD_ACTIVE(Row, table)[static_cast<int>(dtype)]; \
  }
// NOLINTEND(bugprone-macro-parentheses)
