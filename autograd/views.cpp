// Ops that rearrange or copy elements and compute nothing. Each rule undoes the rearranging.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/in_place.hpp>
#include <tapegrad/autograd/joining.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/tensor/copy.hpp>

#include <algorithm>

namespace tapegrad {
namespace {

// The reverse of a slice: x, placed at `start` among zeros.
Tensor padded(const Tensor& x, int axis, int64_t start, int64_t length) {
  const int64_t size = x.shape()[axis];
  Array whole = filled("slice", x.shape().with(axis, length), 0, x.dtype());
  copy_into("slice", whole.sliced(axis, start, size), x.array());
  return record("pad", std::move(whole), {x}, Saves::nothing,
                [=](Backward& pass) { pass.give(0, pass.g.slice(axis, start, start + size)); });
}

}  // namespace

Tensor Tensor::reshape(const Shape& shape) const {
  return record("reshape", array().reshaped(fitted("reshape", shape, numel())), {*this},
                Saves::nothing,
                [](Backward& pass) { pass.give(0, pass.g.reshape(pass.x[0].shape())); });
}

Tensor Tensor::unsqueeze(Integer dim) const {
  const int axis = new_axis("unsqueeze", shape(), dim);
  Array view = array().view(shape().inserting(axis, 1), array().strides().inserting(axis, 1));
  return record("unsqueeze", std::move(view), {*this}, Saves::nothing,
                [axis](Backward& pass) { pass.give(0, pass.g.squeeze(axis)); });
}

Tensor Tensor::squeeze(Integer dim) const {
  const int axis = shape().axis("squeeze", dim);
  if (shape()[axis] != 1)
    fail("squeeze", "dim ", dim, " of ", shape(), " is not of size 1; slice or sum it first");
  Array view = array().view(shape().without(axis), array().strides().without(axis));
  return record("squeeze", std::move(view), {*this}, Saves::nothing,
                [axis](Backward& pass) { pass.give(0, pass.g.unsqueeze(axis)); });
}

Tensor Tensor::transpose(Integer a, Integer b) const {
  const int first = shape().axis("transpose", a);
  const int second = shape().axis("transpose", b);
  return record("transpose", array().transposed(first, second), {*this}, Saves::nothing,
                [=](Backward& pass) { pass.give(0, pass.g.transpose(first, second)); });
}

Tensor Tensor::slice(Integer dim, Integer start, Integer end) const {
  const int axis = shape().axis("slice", dim);
  const int64_t size = shape()[axis];
  const int64_t first = start < 0 ? start + size : int64_t{start};
  const int64_t last = end < 0 ? end + size : std::min<int64_t>(end, size);
  if (first < 0 || first > last) {
    fail("slice", "[", start, ", ", end, ") is out of range for dim ", dim, " of ", shape(),
         "; use 0 <= start <= end <= ", size);
  }
  const auto rule = [=](Backward& pass) {
    const Array* sum = pass.sum_so_far(0);
    if (sum == nullptr) return pass.give(0, padded(pass.g, axis, first, size));
    Tensor(sum->sliced(axis, first, last - first)) += pass.g;
  };
  return record("slice", array().sliced(axis, first, last - first), {*this}, Saves::nothing, rule);
}

Tensor Tensor::clone() const {
  return record("clone", copy_of(array()), {*this}, Saves::nothing,
                [](Backward& pass) { pass.give(0, pass.g); });
}

Tensor Tensor::to(DType dtype) const {
  if (dtype == this->dtype()) return *this;
  if (dtype == int64) return Tensor(converted(array(), dtype));
  return record("to", converted(array(), dtype), {*this}, Saves::nothing,
                [](Backward& pass) { pass.give(0, pass.g.to(pass.x[0].dtype())); });
}

}  // namespace tapegrad
