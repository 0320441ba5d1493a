// The sizes of a tensor's dims, held inline so that making one allocates nothing.
#pragma once

#include <tapegrad/tensor/arguments.hpp>

#include <array>
#include <cstddef>
#include <initializer_list>
#include <iosfwd>
#include <vector>

namespace tapegrad {

/// A short list of integers, written in braces: a shape, a position or strides.
class Shape {
 public:
  /// The most dims that a tensor can have.
  static constexpr int max_rank = 8;

  Shape() { sizes_[0] = sizes_[1] = 0; }
  Shape(const Shape& other) noexcept { *this = other; }
  Shape(std::initializer_list<Integer> sizes) : Shape() {
    for (const Integer size : sizes) push_back(size);
  }
  template <Whole T>
  Shape(const std::vector<T>& sizes) : Shape() {
    for (const T size : sizes) push_back(static_cast<int64_t>(size));
  }
  ~Shape() = default;

  // Every op copies shapes, and most have one or two dims, so the other sizes are left untouched.
  Shape& operator=(const Shape& other) noexcept {
    rank_ = other.rank_;
    sizes_[0] = other.sizes_[0];
    sizes_[1] = other.sizes_[1];
    if (rank_ > 2) [[unlikely]] {
      copy_later_sizes(other);
    }
    return *this;
  }

  /// The number of dims.
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(rank_); }
  /// The number of dims, signed.
  [[nodiscard]] int rank() const { return static_cast<int>(rank_); }
  /// The size of one dim. Negative dims count from the end.
  int64_t operator[](int64_t dim) const { return sizes_[axis("shape", dim)]; }
  int64_t& operator[](int64_t dim) { return sizes_[axis("shape", dim)]; }
  [[nodiscard]] const int64_t* begin() const { return sizes_.data(); }
  [[nodiscard]] const int64_t* end() const { return begin() + rank_; }

  /// `dim` counted from the front. If it is out of range, `op` fails.
  [[nodiscard]] int axis(const char* op, int64_t dim) const {
    if (dim < -rank_ || dim >= rank_) reject_dim(op, dim);
    return static_cast<int>(dim < 0 ? dim + rank_ : dim);
  }

  /// Adds a dim at the end.
  void push_back(int64_t size) {
    if (rank_ == max_rank) reject_rank();
    sizes_[rank_++] = size;
  }
  /// This shape with one dim resized.
  [[nodiscard]] Shape with(int axis, int64_t size) const;
  /// This shape with one dim left out.
  [[nodiscard]] Shape without(int axis) const;
  /// This shape with a new dim placed before `axis`.
  [[nodiscard]] Shape inserting(int axis, int64_t size) const;

  friend bool operator==(const Shape& a, const Shape& b) {
    if (a.rank_ != b.rank_) return false;
    for (int64_t i = 0; i < a.rank_; ++i) {
      if (a.sizes_[i] != b.sizes_[i]) return false;
    }
    return true;
  }

 private:
  void copy_later_sizes(const Shape& other) noexcept;
  [[noreturn]] void reject_dim(const char* op, int64_t dim) const;
  [[noreturn]] static void reject_rank();

  std::array<int64_t, max_rank> sizes_;
  int64_t rank_ = 0;
};

/// Prints as [4, 1].
std::ostream& operator<<(std::ostream& out, const Shape& shape);

// NumPy's rule: dims are matched from the end, and a missing dim or one of size 1 is repeated.
[[nodiscard]] Shape broadcast(const char* op, const Shape& a, const Shape& b);
void require_broadcasts_to(const char* op, const Shape& from, const Shape& to);

// Any shape, seen from one of its dims, is [outer, length, inner].
struct AroundAxis {
  int64_t outer = 1;
  int64_t length = 1;
  int64_t inner = 1;
};
[[nodiscard]] AroundAxis around(const Shape& shape, int axis);

}  // namespace tapegrad
