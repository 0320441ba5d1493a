// Turns a function of batches into an elementwise kernel: `over_plane<T, function>`.
#pragma once

#include <tapegrad/tensor/kernels/plane.hpp>
#include <tapegrad/tensor/kernels/simd.hpp>

#include <utility>

namespace tapegrad::kernels::TAPEGRAD_TARGET {

template <class T>
class RowReader {
 public:
  RowReader(const Argument& argument, int64_t row, int64_t column)
      : first_(static_cast<const T*>(argument.data) + row * argument.row_stride +
               (argument.repeats ? 0 : column)),
        repeats_(argument.repeats) {}

  template <class Lanes>
  Batch<T> operator()(int64_t i, Lanes lanes) const {
    return repeats_ ? Batch<T>(*first_) : load(first_ + i, lanes);
  }

 private:
  const T* first_;
  bool repeats_;
};

template <class Result, class... Arguments>
constexpr auto argument_indices(Result (* /*function*/)(Arguments...)) {
  return std::index_sequence_for<Arguments...>{};
}

template <class T, auto function, class... Readers>
void over_row(T* out, int64_t count, Readers... readers) {
  for_each_batch<T>(
      count, [&](int64_t i, auto lanes) { store(out + i, function(readers(i, lanes)...), lanes); });
}

template <class T, auto function, std::size_t... argument>
void over_rows(const Plane& plane, Range rows, Range columns, std::index_sequence<argument...>) {
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    over_row<T, function>(static_cast<T*>(plane.out) + row * plane.row_stride + columns.begin,
                          columns.end - columns.begin,
                          RowReader<T>(plane.arguments[argument], row, columns.begin)...);
  }
}

template <class T, auto function>
TAPEGRAD_KERNEL void over_plane(const Plane& plane, Range rows, Range columns) {
  over_rows<T, function>(plane, rows, columns, argument_indices(function));
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
