// cat, whose rule slices the gradient apart again, and stack, which is made of it.
#include <tapegrad/autograd/joining.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/tensor/copy.hpp>

namespace tapegrad {

Tensor cat(const Tensors& tensors, Integer dim) {
  if (tensors.empty()) fail("cat", "got no tensors; give at least one");
  const Tensor& first = tensors.front();
  const int axis = first.shape().axis("cat", dim);
  int64_t length = 0;
  for (const Tensor& part : tensors) {
    require_same_dtype("cat", first.dtype(), part.dtype());
    if (part.dim() != first.dim() || part.shape().without(axis) != first.shape().without(axis)) {
      fail("cat", "got ", first.shape(), " and ", part.shape(), "; all dims but ", dim,
           " must match");
    }
    if (__builtin_add_overflow(length, part.size(axis), &length))
      fail("cat", "the length of dim ", dim, " overflows 64 bits; join fewer tensors");
  }

  Array whole("cat", first.shape().with(axis, length), first.dtype());
  int64_t offset = 0;
  for (const Tensor& part : tensors) {
    copy_into("cat", whole.sliced(axis, offset, part.size(axis)), part.array());
    offset += part.size(axis);
  }
  return record_many("cat", std::move(whole), tensors, Saves::nothing, [axis](Backward& pass) {
    int64_t start = 0;
    for (std::size_t i = 0; i < pass.x.size(); ++i) {
      const int64_t end = start + pass.x[i].size(axis);
      if (pass.needs(i)) pass.give(i, pass.g.slice(axis, start, end));
      start = end;
    }
  });
}

int new_axis(const char* op, const Shape& shape, int64_t dim) {
  const int rank = shape.rank() + 1;
  if (dim < -rank || dim >= rank) {
    fail(op, "a new dim ", dim, " is out of range for shape ", shape, "; use a dim from ", -rank,
         " to ", rank - 1);
  }
  return static_cast<int>(dim < 0 ? dim + rank : dim);
}

Tensor stack(const Tensors& tensors, Integer dim) {
  if (tensors.empty()) fail("stack", "got no tensors; give at least one");
  const Shape& shape = tensors.front().shape();
  const int axis = new_axis("stack", shape, dim);
  Tensors widened;
  widened.reserve(tensors.size());
  for (const Tensor& part : tensors) {
    require_same_dtype("stack", tensors.front().dtype(), part.dtype());
    if (part.shape() != shape)
      fail("stack", "got ", shape, " and ", part.shape(), "; give all one shape, or use cat");
    widened.push_back(part.unsqueeze(axis));
  }
  return cat(widened, axis);
}

}  // namespace tapegrad
