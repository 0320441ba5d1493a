// From arrays to the planes that elementwise kernels read.
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/layout.hpp>
#include <tapegrad/tensor/parallel.hpp>

#include <array>
#include <cstring>

namespace tapegrad {
namespace {

using kernels::Plane;

constexpr double cycles_per_element = 0.4;

// The result, and then each argument, or null for a number.
using Arrays = std::array<const Array*, Plane::max_arguments + 1>;

// Any layout. `plane` already points at each number.
[[gnu::noinline]] void run_strided(const char* op, kernels::Elementwise kernel, const Plane& plane,
                                   Arrays arrays, int count) {
  const Array& out = *arrays[0];
  const Layout layout(out.shape(), {arrays.data(), static_cast<std::size_t>(count)});

  // A kernel needs rows without gaps, so an array that has them is replaced by a contiguous one.
  for (int i = 0; i < count; ++i) {
    if (layout.column_stride(i) <= 1) continue;
    const Array packed = i == 0 ? Array(op, out.shape(), out.dtype()) : copy_of(*arrays[i]);
    arrays[i] = &packed;
    run_strided(op, kernel, plane, arrays, count);
    if (i == 0) copy_into(op, out, packed);
    return;
  }

  void* results = out.mutable_data();
  const auto run = [&](int64_t index, kernels::Range rows, kernels::Range columns) {
    Plane part = plane;
    part.out = advance(results, layout.offset(0, index), out.dtype());
    part.row_stride = layout.row_stride(0);
    for (int i = 1; i < count; ++i) {
      if (arrays[i] == nullptr) continue;
      part.arguments[i - 1] = {advance(arrays[i]->data(), layout.offset(i, index), out.dtype()),
                               layout.row_stride(i), layout.column_stride(i) == 0};
    }
    kernel(part, rows, columns);
  };
  layout.for_each_plane(cycles_per_element, 1, [&](int64_t index, int64_t begin, int64_t end) {
    run(index, {begin, end}, {0, layout.columns()});
  });
}

[[gnu::noinline]] Array allocate_broadcast(const char* op, Sources sources, DType dtype) {
  Shape shape;
  for (const Source& source : sources) {
    if (source.array != nullptr) shape = broadcast(op, shape, source.array->shape());
  }
  return {op, shape, dtype};
}

}  // namespace

void elementwise_into(const char* op, kernels::Elementwise kernel, const Array& out,
                      Sources sources) {
  if (kernel == nullptr) require_floating(op, out.dtype());
  Plane plane;
  Arrays arrays{&out};
  std::array<int64_t, Plane::max_arguments> numbers;  // room for an element of any dtype
  bool is_one_row = out.is_contiguous();
  int count = 0;
  for (const Source& source : sources) {
    if (const Array* array = source.array) {
      require_same_dtype(op, out.dtype(), array->dtype());
      plane.arguments[count] = {array->data(), 0, array->numel() == 1};
      is_one_row &=
          array->numel() == 1 || (array->numel() == out.numel() && array->is_contiguous());
    } else {
      with_type(out.dtype(), [&]<class T>() {
        const T value = source.number.as<T>(op);
        std::memcpy(&numbers[count], &value, sizeof value);
      });
      plane.arguments[count] = {&numbers[count], 0, true};
    }
    arrays[++count] = source.array;
  }
  if (out.numel() == 0) return;
  if (!is_one_row) return run_strided(op, kernel, plane, arrays, count + 1);

  plane.out = out.mutable_data();
  plane.row_stride = 0;
  parallel_for(out.numel(), cycles_per_element, 64, [&](int64_t begin, int64_t end) {
    kernel(plane, {0, 1}, {begin, end});
  });
}

Array elementwise(const char* op, kernels::Elementwise kernel, Sources sources) {
  const Array* first = nullptr;
  bool same_shape = true;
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
