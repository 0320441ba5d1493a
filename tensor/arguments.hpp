// Parameter types that accept only what they mean, so that `x.sum(0, 1)` and `x.max(0.5)` do not
// compile, and so that a 64-bit integer is not rounded on its way into an int64 tensor.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace tapegrad {

using std::int64_t;

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

template <class T>
concept Whole = std::integral<T> && !std::same_as<T, bool>;

/// A dim, size or index: any integer type, but not a bool or a fraction.
class Integer {
 public:
  template <Whole T>
  constexpr Integer(T value) : value_(static_cast<int64_t>(value)) {}
  constexpr operator int64_t() const { return value_; }

 private:
  int64_t value_;
};

/// `true` or `false`, but not a number.
class Flag {
 public:
  template <std::same_as<bool> T>
  constexpr Flag(T value) : value_(value) {}
  constexpr explicit operator bool() const { return value_; }

 private:
  bool value_;
};

/// A plain number of any type. It adopts the dtype of the tensor that it meets.
class Number {
 public:
  template <std::integral T>
  constexpr Number(T value)
      : real_(static_cast<double>(value)), whole_(static_cast<int64_t>(value)) {}
  template <std::floating_point T>
  constexpr Number(T value) : real_(static_cast<double>(value)) {}

  /// The number as an element of type T. A fraction cannot be an int64, and `op` then fails.
  template <class T>
  [[nodiscard]] T as(const char* op) const {
    if constexpr (std::integral<T>) {
      return whole_ != 0 ? whole_ : exactly_whole(op, real_);
    } else {
      return static_cast<T>(real_);
    }
  }

 private:
  static int64_t exactly_whole(const char* op, double value);

  double real_;
  int64_t whole_ = 0;  // set only when the number was given as an integer
};

}  // namespace tapegrad
