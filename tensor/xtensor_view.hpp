// Strided memory as an xtensor expression, with no copy.
#pragma once

#include <tapegrad/tensor/shape.hpp>

#include <cstddef>

#if __has_include(<xtensor/containers/xadapt.hpp>)
#include <xtensor/containers/xadapt.hpp>
#else
#include <xtensor/xadapt.hpp>
#endif

namespace tapegrad {

template <class T>
auto xtensor_view(T* data, const Shape& shape, const Shape& strides) {
  xt::svector<std::size_t, Shape::max_rank> sizes;
  xt::svector<std::ptrdiff_t, Shape::max_rank> steps;
  std::size_t count = 1;
  for (int dim = 0; dim < shape.rank(); ++dim) {
    sizes.push_back(static_cast<std::size_t>(shape[dim]));
    steps.push_back(shape[dim] == 1 ? 0 : strides[dim]);  // xtensor's convention
    count *= sizes.back();
  }
  return xt::adapt(std::move(data), count, xt::no_ownership(), sizes, steps);
}

}  // namespace tapegrad
