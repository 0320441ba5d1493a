// Runs an elementwise kernel over arrays of any layout, with broadcasting.
#pragma once

#include <tapegrad/tensor/array.hpp>
#include <tapegrad/tensor/kernels/plane.hpp>
#include <tapegrad/tensor/parallel.hpp>
#include <tapegrad/tensor/source.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <span>

namespace tapegrad {

template <std::size_t count>
using Sources = Source[count];  // NOLINT(modernize-avoid-c-arrays): braces deduce its length

inline constexpr double cycles_per_element = 0.4;

// The general cases of the two functions below, which keep only the common case inline.
[[nodiscard]] Array allocate_broadcast(const char* op, std::span<const Source> sources,
                                       DType dtype);
void elementwise_strided(const char* op, kernels::Elementwise kernel, const Array& out,
                         std::span<const Source> sources, const kernels::Plane& numbers);

// out = kernel(sources...), where the sources broadcast to out's shape and the kernel is for its
// dtype. A null kernel means that the op does not exist for int64. A source may be `out` itself,
// but may not overlap it in any other way.
template <std::size_t count>
[[gnu::always_inline]] inline void elementwise_into(const char* op, kernels::Elementwise kernel,
                                                    const Array& out,
                                                    const Sources<count>& sources) {
  if (kernel == nullptr) require_floating(op, out.dtype());
  kernels::Plane plane;
  std::array<int64_t, count> numbers;  // room for an element of any dtype
  bool is_one_row = out.is_contiguous();
#pragma GCC unroll 5
  for (std::size_t i = 0; i < count; ++i) {
    if (const Array* array = sources[i].array) {
      require_same_dtype(op, out.dtype(), array->dtype());
      const bool repeats = array->numel() == 1;
      plane.arguments[i] = {array->data(), 0, repeats};
      is_one_row &= repeats || (array->numel() == out.numel() && array->is_contiguous());
    } else {
      with_type(out.dtype(), [&]<class T>() {
        const T value = sources[i].number.template as<T>(op);
        std::memcpy(&numbers[i], &value, sizeof value);
      });
      plane.arguments[i] = {&numbers[i], 0, true};
    }
  }
  plane.out = out.mutable_data();
  plane.row_stride = 0;
  if (!is_one_row) return elementwise_strided(op, kernel, out, sources, plane);
  parallel_for(out.numel(), cycles_per_element, 64, [kernel, &plane](int64_t begin, int64_t end) {
    kernel(plane, {0, 1}, {begin, end});
  });
}

// A new array of kernel(sources...). At least one source is an array.
template <std::size_t count>
[[nodiscard]] Array elementwise(const char* op, kernels::Elementwise kernel,
                                const Sources<count>& sources) {
  const Array* first = nullptr;
  bool same_shape = true;
#pragma GCC unroll 5
  for (const Source& source : sources) {
    if (source.array == nullptr) continue;
    same_shape = same_shape && (first == nullptr || first->shape() == source.array->shape());
    if (first == nullptr) first = source.array;
  }
  Array out = same_shape ? Array(op, first->shape(), first->dtype())
                         : allocate_broadcast(op, sources, first->dtype());
  elementwise_into(op, kernel, out, sources);
  return out;
}

}  // namespace tapegrad
