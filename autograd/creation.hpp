// Making tensors: from braces, from vectors, filled, in steps, and at random.
#pragma once

#include <tapegrad/autograd/tensor.hpp>
#include <tapegrad/tensor/random.hpp>

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <vector>

namespace tapegrad {

/// A number, or braces around more of these. It lives only for the call that it is written in.
struct Braces {
  template <Arithmetic T>
  Braces(T value) : number(value) {}
  Braces(std::initializer_list<Braces> list) : items(list) {}

  std::optional<Number> number;
  std::initializer_list<Braces> items;
};

/// A tensor written out: `tensor({{1, 2}, {3, 4}})`. A bare number gives rank 0.
[[nodiscard]] Tensor tensor(const Braces& values, DType dtype = float32);

/// A tensor whose elements are not set.
[[nodiscard]] Tensor empty(const Shape& shape, DType dtype = float32);
/// A tensor of zeros.
[[nodiscard]] Tensor zeros(const Shape& shape, DType dtype = float32);
/// A tensor of ones.
[[nodiscard]] Tensor ones(const Shape& shape, DType dtype = float32);
/// A tensor with `value` in every element.
[[nodiscard]] Tensor full(const Shape& shape, Number value, DType dtype = float32);
/// Zeros with the shape and dtype of `x`.
[[nodiscard]] Tensor zeros_like(const Tensor& x);
/// Ones with the shape and dtype of `x`.
[[nodiscard]] Tensor ones_like(const Tensor& x);

/// `count` evenly spaced numbers, with both ends included.
[[nodiscard]] Tensor linspace(double from, double to, Integer count, DType dtype = float32);

/// start, start + step, ... up to but not including `end`.
[[nodiscard]] Tensor arange(Number start, Number end, Number step, DType dtype);
/// The same with a step of 1, and from 0.
[[nodiscard]] Tensor arange(Number start, Number end, DType dtype);
[[nodiscard]] Tensor arange(Number end, DType dtype);
/// With no dtype, as in PyTorch: int64 if every argument is an integer, and otherwise float32.
template <Arithmetic... Bounds>
[[nodiscard]] Tensor arange(Bounds... bounds) requires(sizeof...(Bounds) <= 3) {
  return arange(Number(bounds)..., (std::integral<Bounds> && ...) ? int64 : float32);
}

/// Uniform random numbers in [0, 1).
[[nodiscard]] Tensor rand(const Shape& shape, DType dtype = float32);
/// Normal random numbers with mean 0 and variance 1.
[[nodiscard]] Tensor randn(const Shape& shape, DType dtype = float32);
/// Random whole numbers in [0, high), or in [low, high).
[[nodiscard]] Tensor randint(Integer high, const Shape& shape, DType dtype = int64);
[[nodiscard]] Tensor randint(Integer low, Integer high, const Shape& shape, DType dtype = int64);
/// 0, 1, ..., count - 1 in a random order.
[[nodiscard]] Tensor randperm(Integer count, DType dtype = int64);

// `shape` with its -1, if it has one, replaced so that it holds `numel` elements.
[[nodiscard]] Shape fitted(const char* op, const Shape& shape, int64_t numel);

/// A copy of row-major `values`. Floats give float32, doubles float64, and integers int64.
template <Arithmetic T>
[[nodiscard]] Tensor from_vector(const std::vector<T>& values, const Shape& shape = {-1}) {
  const auto count = static_cast<int64_t>(values.size());
  Array array("from_vector", fitted("from_vector", shape, count), dtype_of<T>);
  std::copy(values.begin(), values.end(), array.mutable_data<Stored<T>>());
  return Tensor(std::move(array));
}

/// The same, converted to `dtype`.
template <Arithmetic T>
[[nodiscard]] Tensor from_vector(const std::vector<T>& values, const Shape& shape, DType dtype) {
  return from_vector(values, shape).to(dtype);
}

}  // namespace tapegrad
