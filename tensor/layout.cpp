// Broadcast strides, and the merging of dims.
#include <tapegrad/tensor/layout.hpp>

namespace tapegrad {
namespace {

// A dim that is repeated has stride 0.
Shape broadcast_strides(const Array* array, const Shape& shape) {
  Shape strides;
  const Shape own = array != nullptr ? array->strides() : Shape{};
  for (int dim = -shape.rank(); dim < 0; ++dim) {
    strides.push_back(dim >= -own.rank() && array->shape()[dim] != 1 ? own[dim] : 0);
  }
  return strides;
}

}  // namespace

Layout::Layout(const Shape& shape, std::span<const Array* const> arrays) {
  const auto count = static_cast<int>(arrays.size());
  std::array<Shape, max_arrays> unmerged;
  for (int i = 0; i < count; ++i) unmerged[i] = broadcast_strides(arrays[i], shape);

  for (int dim = 0; dim < shape.rank(); ++dim) {
    if (shape[dim] == 1) continue;
    bool merges = sizes_.rank() > 0;
    for (int i = 0; i < count; ++i) {
      merges = merges && strides_[i][-1] == unmerged[i][dim] * shape[dim];
    }
    if (!merges) {
      sizes_.push_back(1);
      for (int i = 0; i < count; ++i) strides_[i].push_back(0);
    }
    sizes_[-1] *= shape[dim];
    for (int i = 0; i < count; ++i) strides_[i][-1] = unmerged[i][dim];
  }

  // A single dim becomes one long row, or one column if some array has gaps along it.
  while (sizes_.rank() < 2) {
    bool has_gaps = false;
    for (int i = 0; i < count && sizes_.rank() == 1; ++i) has_gaps |= strides_[i][0] > 1;
    const int axis = has_gaps ? 1 : 0;
    sizes_ = sizes_.inserting(axis, 1);
    for (int i = 0; i < count; ++i) strides_[i] = strides_[i].inserting(axis, 0);
  }
  for (int dim = 0; dim < sizes_.rank() - 2; ++dim) planes_ *= sizes_[dim];
}

int64_t Layout::offset(int array, int64_t plane) const {
  int64_t elements = 0;
  for (int dim = sizes_.rank() - 3; dim >= 0; --dim) {
    elements += plane % sizes_[dim] * strides_[array][dim];
    plane /= sizes_[dim];
  }
  return elements;
}

}  // namespace tapegrad
