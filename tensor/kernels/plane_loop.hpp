// Turns a function of batches into an elementwise kernel: `over_plane<T, function>`.
#pragma once

#include <tapegrad/tensor/kernels/plane.hpp>
#include <tapegrad/tensor/kernels/stream.hpp>

#include <type_traits>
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
void over_row(T* out, int64_t count, bool streaming, Readers... readers) {
  for_each_batch<T>(count, [&](int64_t i, auto lanes) {
    const Batch<T> result = function(readers(i, lanes)...);
    const bool streams = std::is_same_v<decltype(lanes), AllLanes> && streaming;
    __builtin_expect(streams, false) ? stream(out + i, result) : store(out + i, result, lanes);
  });
}

template <class T, auto function, std::size_t... argument>
TAPEGRAD_KERNEL_PART void over_rows(const Plane& plane, Range rows, Range columns,
                                    std::index_sequence<argument...>) {
  T* out = static_cast<T*>(plane.out) + columns.begin;
  const int64_t count = columns.end - columns.begin;
  const bool streaming = is_worth_streaming<T>((rows.end - rows.begin) * count) &&
                         reinterpret_cast<std::uintptr_t>(out) % sizeof(Batch<T>) == 0 &&
                         plane.row_stride % width<T> == 0 &&
                         ((plane.arguments[argument].data != plane.out) && ...);
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    over_row<T, function>(out + row * plane.row_stride, count, streaming,
                          RowReader<T>(plane.arguments[argument], row, columns.begin)...);
  }
  if (streaming) finish_streaming();
}

// For a few elements, setting up the loops would take longer than the work.
template <class T, auto function, std::size_t... argument>
void over_one_batch(const Plane& plane, int64_t count, std::index_sequence<argument...>) {
  store(static_cast<T*>(plane.out),
        Batch<T>(function(RowReader<T>(plane.arguments[argument], 0, 0)(0, count)...)), count);
}

template <class T, auto function>
TAPEGRAD_KERNEL void over_plane(const Plane& plane, Range rows, Range columns) {
  if (rows.begin == 0 && rows.end == 1 && columns.begin == 0 && columns.end <= width<T>) {
    return over_one_batch<T, function>(plane, columns.end, argument_indices(function));
  }
  over_rows<T, function>(plane, rows, columns, argument_indices(function));
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
