// The three element types, and the bridge between them and C++ types.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <type_traits>

namespace tapegrad {

/// The type of a tensor's elements. int64 is for labels and indices, and has no gradient.
enum class DType : std::uint8_t { float32, float64, int64 };
inline constexpr DType float32 = DType::float32;
inline constexpr DType float64 = DType::float64;
inline constexpr DType int64 = DType::int64;

/// "float32", "float64" or "int64".
constexpr const char* name_of(DType dtype) {
  if (dtype == int64) return "int64";
  return dtype == float32 ? "float32" : "float64";
}

/// The bytes in one element.
constexpr std::int64_t size_of(DType dtype) { return dtype == float32 ? 4 : 8; }

/// The dtype that holds values of the C++ type T. Every integer type gives int64.
template <class T>
inline constexpr DType dtype_of = std::integral<T> ? int64
                                                   : (std::same_as<T, float> ? float32 : float64);

// The C++ type of the elements of dtype_of<T>.
template <class T>
using Stored = std::conditional_t<std::integral<T>, std::int64_t,
                                  std::conditional_t<std::same_as<T, float>, float, double>>;

/// Calls `work.operator()<T>()` with the C++ type T of `dtype`.
template <class Work>
decltype(auto) with_type(DType dtype, const Work& work) {
  if (dtype == float32) return work.template operator()<float>();
  if (dtype == float64) return work.template operator()<double>();
  return work.template operator()<std::int64_t>();
}

std::ostream& operator<<(std::ostream& out, DType dtype);

}  // namespace tapegrad
