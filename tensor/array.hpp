// N-dimensional data with no gradient: a shared buffer, a dtype, a shape and strides.
#pragma once

#include <tapegrad/tensor/buffer.hpp>
#include <tapegrad/tensor/dtype.hpp>
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tensor/shape.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>

namespace tapegrad {

// A copy of an Array is a view of the same memory.
class Array {
 public:
  Array() = default;

  // Allocates row-major elements and leaves them unset. A size that cannot be had fails as `op`.
  [[gnu::always_inline]] Array(const char* op, const Shape& shape, DType dtype)
      : numel_(count_elements(op, shape)),
        buffer_(allocate(op, shape, numel_, dtype)),
        data_(buffer_->elements()),
        shape_(shape),
        dtype_(dtype) {}

  // Row-major memory that belongs to `owner`.
  static Array borrow(void* data, const Shape& shape, DType dtype, Owner owner);

  [[nodiscard]] DType dtype() const { return dtype_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] int rank() const { return shape_.rank(); }
  [[nodiscard]] int64_t numel() const { return numel_; }

  // Element [i, j] is at data() + i * strides()[0] + j * strides()[1].
  [[nodiscard]] Shape strides() const;
  [[nodiscard]] bool is_contiguous() const { return __builtin_expect(!strides_, true); }

  template <class T = void>
  [[nodiscard]] const T* data() const {
    return static_cast<const T*>(data_);
  }
  // Counts as a write. Call it outside parallel_for.
  template <class T = void>
  [[nodiscard]] T* mutable_data() const {
    ++buffer_->version;
    return static_cast<T*>(data_);
  }
  [[nodiscard]] std::uint32_t version() const { return buffer_->version; }

  // Whether this array is contiguous and nothing else can see its memory.
  [[nodiscard]] bool is_exclusive() const {
    return is_contiguous() && buffer_.is_unique() && data_ == buffer_->elements();
  }
  [[nodiscard]] bool may_overlap(const Array& other) const;

  // Views. They trust their arguments, which the ops in autograd/ have checked.
  [[nodiscard]] Array view(const Shape& shape, const Shape& strides, int64_t offset = 0) const;
  [[nodiscard]] Array transposed(int a, int b) const;
  [[nodiscard]] Array sliced(int axis, int64_t start, int64_t length) const;
  [[nodiscard]] Array reshaped(const Shape& shape) const;  // copies unless contiguous

  // The product of the sizes. A negative size, or a product that overflows, fails as `op`.
  static int64_t count_elements(const char* op, const Shape& shape) {
    int64_t count = 1;
    for (const int64_t size : shape) {
      if (size <= 0 || __builtin_mul_overflow(count, size, &count)) return count_empty(op, shape);
    }
    return count;
  }

 private:
  friend class Packed;
  static constexpr int64_t surely_possible = int64_t{1} << 24;

  struct Strides : pool::Pooled {
    ReferenceCount references;
    Shape steps;
    [[gnu::cold, gnu::noinline]] static void destroy(Strides* strides) { delete strides; }
  };

  [[gnu::cold]] static int64_t count_empty(const char* op, const Shape& shape);
  [[gnu::cold]] static void check_memory(const char* op, const Shape& shape, int64_t numel,
                                         DType dtype);

  [[gnu::always_inline]] static Counted<Buffer> allocate(const char* op, const Shape& shape,
                                                         int64_t numel, DType dtype) {
    if (numel > surely_possible) check_memory(op, shape, numel, dtype);
    return Buffer::allocate(static_cast<std::size_t>(numel * size_of(dtype)));
  }

  int64_t numel_ = 0;
  Counted<Buffer> buffer_;
  Counted<Strides> strides_;  // null for row-major data, which keeps most arrays small
  void* data_ = nullptr;
  Shape shape_;
  DType dtype_ = float32;
};

// Row-major elements for a kernel to read: the array's own if it is contiguous, or else a copy.
class Packed {
 public:
  explicit Packed(const Array& array) : data_(array.data()) {
    if (!array.is_contiguous()) copy(array);
  }
  template <class T = void>
  [[nodiscard]] const T* data() const {
    return static_cast<const T*>(data_);
  }

 private:
  void copy(const Array& array);

  const void* data_;
  Counted<Buffer> copy_;
};

// The address `elements` further on.
inline const void* advance(const void* data, int64_t elements, DType dtype) {
  return static_cast<const std::byte*>(data) + elements * size_of(dtype);
}
inline void* advance(void* data, int64_t elements, DType dtype) {
  return static_cast<std::byte*>(data) + elements * size_of(dtype);
}

[[noreturn]] void reject_dtypes(const char* op, DType a, DType b);

inline void require_same_dtype(const char* op, DType a, DType b) {
  if (a != b) reject_dtypes(op, a, b);
}

[[gnu::always_inline]] inline void require_floating(const char* op, DType dtype) {
  if (dtype == int64) fail(op, "needs float32 or float64 but got int64; convert with .to(float32)");
}

// Prints the elements as nested rows, with the middle of a large array left out.
std::ostream& operator<<(std::ostream& out, const Array& array);

}  // namespace tapegrad
