// xtensor does the broadcasting, permuting and joining here; the sums are plain long double loops.
#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xarray.hpp>
#include <xtensor/misc/xmanipulation.hpp>
#include <xtensor/views/xbroadcast.hpp>
#else
#include <xtensor/xarray.hpp>
#include <xtensor/xbroadcast.hpp>
#include <xtensor/xmanipulation.hpp>
#endif

namespace reference {
namespace {

using XArray = xt::xarray<Real>;

std::size_t count(const Dims& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
}

XArray to_xtensor(const Values& x) {
  XArray array = XArray::from_shape(x.shape);
  std::copy(x.elements.begin(), x.elements.end(), array.data());
  return array;
}

Values from_xtensor(const auto& expression) {
  const Dims shape(expression.shape().begin(), expression.shape().end());
  if (count(shape) == 0) return {shape, {}};
  const XArray array = expression;
  return {shape, {array.data(), array.data() + array.size()}};
}

Dims common_shape(const Dims& a, const Dims& b) {
  Dims shape(std::max(a.size(), b.size()), 1);
  xt::broadcast_shape(a, shape);
  xt::broadcast_shape(b, shape);
  return shape;
}

// Moves one dim to another place, and keeps the others in order.
Values move_axis(const Values& x, std::size_t from, std::size_t to) {
  Dims order(x.shape.size());
  std::iota(order.begin(), order.end(), 0);
  order.erase(order.begin() + static_cast<std::ptrdiff_t>(from));
  order.insert(order.begin() + static_cast<std::ptrdiff_t>(to), from);
  const XArray array = to_xtensor(x);
  return from_xtensor(xt::transpose(array, order));
}

}  // namespace

void require(bool fits) {
  if (!fits) throw std::invalid_argument("reference: the shapes do not fit");
}

std::size_t axis(const Values& x, int dim) {
  const auto rank = static_cast<int>(x.shape.size());
  require(dim >= -rank && dim < rank);
  return dim < 0 ? dim + rank : dim;
}

Values map(const Values& x, const Unary& f) {
  Values y = x;
  for (Real& element : y.elements) element = f(element);
  return y;
}

Values broadcast(const Values& x, const Dims& shape) {
  require(common_shape(x.shape, shape) == shape);
  if (x.shape == shape) return x;
  const XArray array = to_xtensor(x);
  return from_xtensor(xt::broadcast(array, shape));
}

Values map(const Values& a, const Values& b, const Binary& f) {
  Values y = broadcast(a, common_shape(a.shape, b.shape));
  const Values other = broadcast(b, y.shape);
  for (std::size_t i = 0; i < y.elements.size(); ++i) {
    y.elements[i] = f(y.elements[i], other.elements[i]);
  }
  return y;
}

Values reduce(const Values& x, int dim, bool keepdim,
              const std::function<Real(const std::vector<Real>&)>& f) {
  const std::size_t along = axis(x, dim);
  const Values runs = move_axis(x, along, x.shape.size() - 1);
  Values y{{runs.shape.begin(), runs.shape.end() - 1}, {}};
  for (std::size_t run = 0; run < count(y.shape); ++run) {
    const Real* first = runs.elements.data() + run * x.shape[along];
    y.elements.push_back(f({first, first + x.shape[along]}));
  }
  if (keepdim) y.shape.insert(y.shape.begin() + static_cast<std::ptrdiff_t>(along), 1);
  return y;
}

Values reshape(const Values& x, const Dims& shape) {
  require(count(shape) == x.elements.size());
  return {shape, x.elements};
}

Values transpose(const Values& x, int a, int b) {
  Dims order(x.shape.size());
  std::iota(order.begin(), order.end(), 0);
  const std::size_t first = axis(x, a);
  const std::size_t second = axis(x, b);
  std::swap(order[first], order[second]);
  const XArray array = to_xtensor(x);
  return from_xtensor(xt::transpose(array, order));
}

Values select(const Values& x, int dim, const Dims& positions) {
  const Values rows = move_axis(x, axis(x, dim), 0);
  Values y{rows.shape, {}};
  y.shape[0] = positions.size();
  for (const std::size_t position : positions) {
    require(position < rows.shape[0]);
    const std::size_t length = rows.elements.size() / rows.shape[0];
    const Real* first = rows.elements.data() + position * length;
    y.elements.insert(y.elements.end(), first, first + length);
  }
  return move_axis(y, 0, axis(x, dim));
}

Values concatenate(const Values& a, const Values& b, int dim) {
  Values y = move_axis(a, axis(a, dim), 0);
  const Values more = move_axis(b, axis(b, dim), 0);
  require(std::equal(y.shape.begin() + 1, y.shape.end(), more.shape.begin() + 1, more.shape.end()));
  y.shape[0] += more.shape[0];
  y.elements.insert(y.elements.end(), more.elements.begin(), more.elements.end());
  return move_axis(y, 0, axis(a, dim));
}

Values matmul(const Values& a, const Values& b) {
  require(!a.shape.empty() && !b.shape.empty());
  const auto drop = [](Values y, std::ptrdiff_t from_end) {
    y.shape.erase(y.shape.end() - from_end);
    return y;
  };
  if (b.shape.size() == 1) return drop(matmul(a, reshape(b, {b.shape[0], 1})), 1);
  if (a.shape.size() == 1) return drop(matmul(reshape(a, {1, a.shape[0]}), b), 2);

  const std::size_t rows = a.shape[axis(a, -2)];
  const std::size_t depth = a.shape.back();
  const std::size_t columns = b.shape.back();
  require(b.shape[axis(b, -2)] == depth);
  const Dims batch =
      common_shape({a.shape.begin(), a.shape.end() - 2}, {b.shape.begin(), b.shape.end() - 2});
  const auto batched = [&](std::size_t height, std::size_t width) {
    Dims shape = batch;
    shape.push_back(height);
    shape.push_back(width);
    return shape;
  };
  const Values left = broadcast(a, batched(rows, depth));
  const Values right = broadcast(transpose(b, -1, -2), batched(columns, depth));
  Values y{batched(rows, columns), {}};
  for (std::size_t row = 0; row < count(batch) * rows; ++row) {
    const Real* first = left.elements.data() + row * depth;
    for (std::size_t column = 0; column < columns; ++column) {
      const Real* other = right.elements.data() + (row / rows * columns + column) * depth;
      y.elements.push_back(std::inner_product(first, first + depth, other, Real{0}));
    }
  }
  return y;
}

std::vector<Real> widen(const std::vector<double>& elements) {
  return {elements.begin(), elements.end()};
}

std::optional<std::size_t> mismatch(const Values& a, const Values& b, Real tolerance, Real scale) {
  for (std::size_t i = 0; i < a.elements.size(); ++i) {
    const Real got = a.elements[i];
    const Real wanted = b.elements[i];
    if (std::isnan(got) && std::isnan(wanted)) continue;
    if (!(std::abs(got - wanted) <= tolerance * (std::abs(wanted) + scale))) return i;
  }
  return std::nullopt;
}

}  // namespace reference
