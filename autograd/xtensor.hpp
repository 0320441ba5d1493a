// Opt-in: passes data between tapegrad and xtensor without copying. Link the target xtensor too.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#if __has_include(<xtensor/containers/xadapt.hpp>)
#include <xtensor/containers/xadapt.hpp>
#else
#include <xtensor/xadapt.hpp>
#endif

namespace tapegrad {

/// A read-only xtensor array over a contiguous tensor's elements, which it keeps alive.
template <class T>
[[nodiscard]] auto as_xtensor(const Tensor& tensor) {
  const std::vector<std::size_t> shape(tensor.shape().begin(), tensor.shape().end());
  return xt::adapt_smart_ptr(tensor.span<T>().data(), shape,
                             std::make_shared<Array>(tensor.array()));
}

namespace detail {

template <class Container>
Tensor adopt(Container elements) {
  using T = typename Container::value_type;
  static_assert(std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, std::int64_t>,
                "a tensor holds float, double or int64_t; convert with xt::cast");
  const Shape shape(std::vector<std::size_t>(elements.shape().begin(), elements.shape().end()));
  const auto owner = std::make_shared<Container>(std::move(elements));
  return Tensor(Array::borrow(owner->data(), shape, dtype_of<T>, owner));
}

}  // namespace detail

/// A tensor of the array's elements. `from_xtensor(std::move(a))` takes them over with no copy.
template <class T>
[[nodiscard]] Tensor from_xtensor(xt::xarray<T> elements) {
  return detail::adopt(std::move(elements));
}

/// The same for an array of fixed rank.
template <class T, std::size_t rank>
[[nodiscard]] Tensor from_xtensor(xt::xtensor<T, rank> elements) {
  return detail::adopt(std::move(elements));
}

}  // namespace tapegrad
