// Editing, broadcasting and printing shapes.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tensor/shape.hpp>

#include <algorithm>
#include <ostream>
#include <string>

namespace tapegrad {

void Shape::copy_later_sizes(const Shape& other) noexcept {
  for (int i = 2; i < rank_; ++i) sizes_[i] = other.sizes_[i];
}

void Shape::reject_dim(const char* op, int64_t dim) const {
  if (rank_ == 0) fail(op, "got dim ", dim, " but a tensor of shape [] has no dims; reshape it");
  fail(op, "dim ", dim, " is out of range for shape ", *this, "; use a dim from ", -rank_, " to ",
       rank_ - 1);
}

void Shape::reject_rank() {
  fail("shape", "a tensor has at most ", max_rank, " dims; merge some with reshape");
}

Shape Shape::with(int axis, int64_t size) const {
  Shape result = *this;
  result[axis] = size;
  return result;
}

Shape Shape::without(int axis) const {
  Shape result;
  for (int i = 0; i < rank_; ++i) {
    if (i != axis) result.push_back(sizes_[i]);
  }
  return result;
}

Shape Shape::inserting(int axis, int64_t size) const {
  Shape result;
  for (int i = 0; i <= rank_; ++i) {
    if (i == axis) result.push_back(size);
    if (i < rank_) result.push_back(sizes_[i]);
  }
  return result;
}

std::ostream& operator<<(std::ostream& out, const Shape& shape) {
  std::string text;
  for (const int64_t size : shape) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return out << '[' << text << ']';
}

Shape broadcast(const char* op, const Shape& a, const Shape& b) {
  Shape result = a.rank() >= b.rank() ? a : b;
  for (int dim = -1; dim >= -std::min(a.rank(), b.rank()); --dim) {
    if (a[dim] != b[dim] && a[dim] != 1 && b[dim] != 1) {
      fail(op, "shapes ", a, " and ", b,
           " do not broadcast; reshape so that, counted from the end, each pair of sizes is equal "
           "or has a 1");
    }
    result[dim] = a[dim] == 1 ? b[dim] : a[dim];
  }
  return result;
}

void require_broadcasts_to(const char* op, const Shape& from, const Shape& to) {
  if (broadcast(op, from, to) != to) {
    fail(op, "shape ", from, " cannot be repeated to fill ", to, "; reshape or reduce it first");
  }
}

AroundAxis around(const Shape& shape, int axis) {
  AroundAxis parts{.length = shape[axis]};
  for (int dim = 0; dim < axis; ++dim) parts.outer *= shape[dim];
  for (int dim = axis + 1; dim < shape.rank(); ++dim) parts.inner *= shape[dim];
  return parts;
}

}  // namespace tapegrad
