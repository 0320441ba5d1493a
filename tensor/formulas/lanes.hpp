// The arithmetic that formulas are made of, on a SIMD batch of float or double. It behaves the same
// on each instruction set and each version of xsimd.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <xsimd/xsimd.hpp>

#if defined(__aarch64__)
// On NEON, xsimd only estimates a float's quotient and root. AArch64 has the exact instructions.
namespace xsimd::kernel {
template <>
inline batch<float> div(const batch<float>& a, const batch<float>& b,
                        requires_arch<neon>) noexcept {
  return vdivq_f32(a, b);
}
template <>
inline batch<float> sqrt(const batch<float>& x, requires_arch<neon>) noexcept {
  return vsqrtq_f32(x);
}
}  // namespace xsimd::kernel
#endif

namespace tapegrad::formulas {

// A SIMD batch of floating-point numbers.
template <class B>
concept Lanes = std::is_floating_point_v<typename B::value_type>;

// A parameter of this type takes a batch, or a number that fills every lane.
template <class B>
using OrNumber = std::type_identity_t<B>;

template <class B>
using Limits = std::numeric_limits<typename B::value_type>;

template <class B>
inline constexpr bool is_float = std::is_same_v<typename B::value_type, float>;

// One constant, given for each precision.
template <Lanes B>
B by_precision(double for_float, double for_double) {
  return B(is_float<B> ? for_float : for_double);
}

template <class T, class Arch, class B = xsimd::batch<T, Arch>>
B where(xsimd::batch_bool<T, Arch> condition, OrNumber<B> if_true, OrNumber<B> if_false) {
  return xsimd::select(condition, if_true, if_false);
}

// max(x, low) and min(x, high) that keep a NaN in x. On x86 the instruction returns its second
// operand when either is NaN, and xsimd swaps the two from version 14 on.
template <Lanes B>
B at_least(B x, OrNumber<B> low) {
  return XSIMD_VERSION_MAJOR < 14 ? xsimd::max(low, x) : xsimd::max(x, low);
}

template <Lanes B>
B at_most(B x, OrNumber<B> high) {
  return XSIMD_VERSION_MAJOR < 14 ? xsimd::min(high, x) : xsimd::min(x, high);
}

template <Lanes B>
B clamped(B x, OrNumber<B> low, OrNumber<B> high) {
  return at_most(at_least(x, low), high);
}

// 0, or NaN where x is NaN: the slope of a flat piece.
template <Lanes B>
B zero_or_nan(B x) {
  return where(xsimd::isnan(x), x, 0);
}

template <Lanes B>
B sign_bit(B x) {
  return x & B(-0.0);
}

template <Lanes B>
B minus_abs(B x) {
  return x | B(-0.0);
}

// a * b + c, rounded once where the CPU can.
template <Lanes B>
B mul_add(B a, OrNumber<B> b, OrNumber<B> c) {
#if defined(__AVX512F__)  // xsimd 8 does not fuse these.
  if constexpr (is_float<B>) {
    return _mm512_fmadd_ps(a, b, c);
  } else {
    return _mm512_fmadd_pd(a, b, c);
  }
#else
  return xsimd::fma(a, b, c);
#endif
}

// c - a * b, rounded once where the CPU can.
template <Lanes B>
B minus_product(OrNumber<B> c, B a, OrNumber<B> b) {
#if defined(__FMA__) || defined(__aarch64__)
  return mul_add(a, B(-b.data), c);  // The compiler folds the sign into the instruction.
#else
  return c - a * b;
#endif
}

// c0 + c2 u + c4 u^2 + ...
template <Lanes B, class... Rest>
B every_other_term(B u, double c0, [[maybe_unused]] double c1 = 0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return B(c0);
  } else {
    return mul_add(u, every_other_term(u, rest...), c0);
  }
}

// c0 + c1 t + c2 t^2 + ... Odd and even terms make two chains, which the CPU runs side by side.
template <Lanes B, class... Rest>
B polynomial(B t, double c0, double c1, Rest... rest) {
  const B square = t * t;
  const B odd = every_other_term(square, c1, rest...);
  const B even = every_other_term(square, rest...);
  return mul_add(t, mul_add(t, even, odd), c0);
}

// Redoes the lanes that `rare` marks with function(lane), which uses the C library.
template <Lanes B, class Function>
B mend_rare_lanes(B result, typename B::batch_bool_type rare, const Function& function) {
  if (!xsimd::any(rare)) [[likely]] {
    return result;
  }
  const B marks = where(rare, 1, 0);
#pragma GCC unroll 1
  for (std::size_t lane = 0; lane < B::size; ++lane) {
    if (marks.data[lane] != 0) result.data[lane] = function(lane);
  }
  return result;
}

}  // namespace tapegrad::formulas
