// Several arrays walked together over one broadcast shape, as a stack of planes for the kernels.
#pragma once

#include <tapegrad/tensor/array.hpp>
#include <tapegrad/tensor/parallel.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace tapegrad {

// Neighbouring dims are merged wherever every array allows it, so that rows are as long as can be.
// The last two dims that remain are the rows and columns of a plane.
class Layout {
 public:
  static constexpr int max_arrays = 6;

  // Each array broadcasts to `shape`, which is not empty. A null array stands for one number.
  Layout(const Shape& shape, std::span<const Array* const> arrays);

  [[nodiscard]] const Shape& sizes() const { return sizes_; }
  [[nodiscard]] const Shape& strides(int array) const { return strides_[array]; }
  [[nodiscard]] int64_t rows() const { return sizes_[-2]; }
  [[nodiscard]] int64_t columns() const { return sizes_[-1]; }
  [[nodiscard]] int64_t row_stride(int array) const { return strides_[array][-2]; }
  [[nodiscard]] int64_t column_stride(int array) const { return strides_[array][-1]; }

  // Where a plane begins in one of the arrays, in elements.
  [[nodiscard]] int64_t offset(int array, int64_t plane) const;

  // Calls work(plane, first_row, end_row) to cover every row of every plane, on several threads.
  template <class Work>
  void for_each_plane(double cycles_per_element, int64_t step, const Work& work) const {
    const int64_t height = rows();
    const double cycles_per_row = cycles_per_element * static_cast<double>(columns()) + 4;
    parallel_for(planes_ * height, cycles_per_row, step, [&](int64_t begin, int64_t end) {
      for (int64_t plane = begin / height; plane * height < end; ++plane) {
        const int64_t top = plane * height;
        work(plane, std::max(begin, top) - top, std::min(end - top, height));
      }
    });
  }

 private:
  Shape sizes_;
  std::array<Shape, max_arrays> strides_;
  int64_t planes_ = 1;
};

}  // namespace tapegrad
