// An array's size checks and its views.
#include <tapegrad/tensor/array.hpp>
#include <tapegrad/tensor/copy.hpp>

#include <algorithm>
#include <functional>
#include <utility>

#include <unistd.h>

namespace tapegrad {
namespace {

Shape row_major_strides(const Shape& shape) {
  Shape strides = shape;
  int64_t step = 1;
  for (int dim = shape.rank() - 1; dim >= 0; --dim) {
    strides[dim] = step;
    step *= shape[dim];
  }
  return strides;
}

// The stride of a dim of size 1 is never used, so it may be anything.
bool is_row_major(const Shape& shape, const Shape& strides) {
  int64_t step = 1;
  for (int dim = shape.rank() - 1; dim >= 0; --dim) {
    if (shape[dim] != 1 && strides[dim] != step) return false;
    step *= shape[dim];
  }
  return true;
}

const void* past_last_element(const Array& array) {
  const Shape strides = array.strides();
  int64_t last = 0;
  for (int dim = 0; dim < array.rank(); ++dim) last += (array.shape()[dim] - 1) * strides[dim];
  return advance(array.data(), last + 1, array.dtype());
}

}  // namespace

// The other sizes of an empty shape must still have a product, because strides are made of them.
int64_t Array::count_empty(const char* op, const Shape& shape) {
  int64_t product = 1;
  for (const int64_t size : shape) {
    if (size < 0) fail(op, "shape ", shape, " has a negative size; sizes start at 0");
    if (__builtin_mul_overflow(product, std::max<int64_t>(size, 1), &product)) {
      fail(op, "the size of shape ", shape, " overflows 64 bits; use a smaller shape");
    }
  }
  return 0;
}

// The system may promise more than it has, and kill the process once the memory is touched.
void Array::check_memory(const char* op, const Shape& shape, int64_t numel, DType dtype) {
  static const int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (numel > memory / size_of(dtype)) {
    fail(op, "cannot allocate ", shape, " of ", dtype, ": the machine has only ", memory >> 20,
         " MB of memory; use a smaller shape");
  }
}

Array Array::borrow(void* data, const Shape& shape, DType dtype, Owner owner) {
  Array array;
  array.numel_ = count_elements("borrow", shape);
  array.buffer_ = Buffer::holding(std::move(owner));
  array.data_ = data;
  array.shape_ = shape;
  array.dtype_ = dtype;
  return array;
}

Shape Array::strides() const { return strides_ ? strides_->steps : row_major_strides(shape_); }

bool Array::may_overlap(const Array& other) const {
  const std::less<> before;
  return numel_ > 0 && other.numel_ > 0 && before(data(), past_last_element(other)) &&
         before(other.data(), past_last_element(*this));
}

Array Array::view(const Shape& shape, const Shape& strides, int64_t offset) const {
  Array view;
  view.buffer_ = buffer_;
  view.shape_ = shape;
  view.numel_ = count_elements("view", shape);
  view.dtype_ = dtype_;
  view.data_ = advance(data_, view.numel_ > 0 ? offset : 0, dtype_);
  if (view.numel_ > 0 && !is_row_major(shape, strides)) {
    view.strides_ = Counted(new Strides);
    view.strides_->steps = strides;
  }
  return view;
}

Array Array::transposed(int a, int b) const {
  Shape shape = shape_;
  Shape steps = strides();
  std::swap(shape[a], shape[b]);
  std::swap(steps[a], steps[b]);
  return view(shape, steps);
}

Array Array::sliced(int axis, int64_t start, int64_t length) const {
  const Shape steps = strides();
  return view(shape_.with(axis, length), steps, start * steps[axis]);
}

Array Array::reshaped(const Shape& shape) const {
  Array result = is_contiguous() ? *this : copy_of(*this);
  result.shape_ = shape;
  return result;
}

void Packed::copy(const Array& array) {
  Array packed = copy_of(array);
  data_ = packed.data();
  copy_ = std::move(packed.buffer_);
}

void reject_dtypes(const char* op, DType a, DType b) {
  fail(op, "got ", a, " and ", b, "; convert one of them with .to(dtype)");
}

}  // namespace tapegrad
