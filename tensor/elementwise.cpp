// From arrays to the planes that elementwise kernels read.
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/elementwise.hpp>
#include <tapegrad/tensor/layout.hpp>

#include <algorithm>
#include <array>

namespace tapegrad {
namespace {

using kernels::Plane;

// The result, and then each argument, or null for a number.
using Arrays = std::array<const Array*, Plane::max_arguments + 1>;

// Any layout. `plane` already points at each number.
void run_strided(const char* op, kernels::Elementwise kernel, const Plane& plane, Arrays arrays,
                 int count) {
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

}  // namespace

Array allocate_broadcast(const char* op, std::span<const Source> sources, DType dtype) {
  Shape shape;
  for (const Source& source : sources) {
    if (source.array != nullptr) shape = broadcast(op, shape, source.array->shape());
  }
  return {op, shape, dtype};
}

void elementwise_strided(const char* op, kernels::Elementwise kernel, const Array& out,
                         std::span<const Source> sources, const Plane& numbers) {
  if (out.numel() == 0) return;
  Arrays arrays{&out};
  std::transform(sources.begin(), sources.end(), arrays.begin() + 1,
                 [](const Source& source) { return source.array; });
  run_strided(op, kernel, numbers, arrays, static_cast<int>(sources.size()) + 1);
}

}  // namespace tapegrad
