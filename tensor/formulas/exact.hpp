// Operations that lose nothing: taking a number apart, scaling by a power of two, and products that
// keep their rounding error.
#pragma once

#include <tapegrad/tensor/formulas/lanes.hpp>

namespace tapegrad::formulas {

template <class B>
using Word = std::conditional_t<is_float<B>, std::uint32_t, std::uint64_t>;

template <class B>
using Bits = xsimd::batch<Word<B>, typename B::arch_type>;

template <Lanes B>
Bits<B> bits_of(B x) {
  return __builtin_bit_cast(typename Bits<B>::register_type, x.data);
}

template <Lanes B>
B from_bits(Bits<B> bits) {
  return __builtin_bit_cast(typename B::register_type, bits.data);
}

template <class B>
inline constexpr int fraction_bits = Limits<B>::digits - 1;

template <class B>
inline constexpr int exponent_bias = Limits<B>::max_exponent - 1;

// Numbers of this size are 1 apart. Adding it rounds to a whole number and puts that number in the
// lowest bits.
template <class B>
inline constexpr double rounder = 1.5 * (Word<B>{1} << fraction_bits<B>);

// 2^n, for a whole n that gives a normal number.
template <Lanes B>
B power_of_two(B n) {
  return from_bits<B>(bits_of(n + (rounder<B> + exponent_bias<B>)) << fraction_bits<B>);
}

// x * 2^n for any whole n, through the subnormals and up to infinity.
template <Lanes B>
B scale(B x, B n) {
#if defined(__AVX512F__)
  if constexpr (is_float<B>) {
    return _mm512_maskz_scalef_ps(0xffff, x, n);
  } else {
    return _mm512_maskz_scalef_pd(0xff, x, n);
  }
#else
  // Two factors, each with half of n, reach twice as far as one.
  constexpr int reach = 2 * (exponent_bias<B> - 1);
  const Bits<B> both = bits_of(clamped(n, -reach, reach) + (rounder<B> + 2 * exponent_bias<B>));
  const Bits<B> first = (both >> 1) << fraction_bits<B>;
  return x * from_bits<B>(first) * from_bits<B>((both << fraction_bits<B>)-first);
#endif
}

// The same at less cost, for n from 0 down to -174 (float) or -1128 (double), and x of modest size.
template <Lanes B>
B scale_down(B x, B n) {
#if defined(__AVX512F__)
  return scale(x, n);
#else
  constexpr int lift = 2 * Limits<B>::digits;
  const Bits<B> lifted = bits_of(n + (rounder<B> + exponent_bias<B> + lift)) << fraction_bits<B>;
  return x * from_bits<B>(lifted) * by_precision<B>(0x1p-48, 0x1p-106);
#endif
}

// mantissa * 2^exponent
template <class B>
struct Scientific {
  B mantissa;
  B exponent;
};

// Takes a finite x apart, so that sqrt(1/2) <= |mantissa| < sqrt(2), unless x is 0.
template <Lanes B>
Scientific<B> scientific(B x) {
  const auto subnormal = abs(x) < Limits<B>::min();
  const B normal = abs(x) * where(subnormal, 0x1p64, 1);
  const Bits<B> carried = bits_of(normal) + (bits_of(B(1)) - bits_of(B(0.7071067811865476)));
  const B biased = from_bits<B>((carried >> fraction_bits<B>)+bits_of(B(rounder<B>)));
  const B exponent = biased - (rounder<B> + exponent_bias<B>)-where(subnormal, 64, 0);
  return {scale(x, -exponent), exponent};
}

// high + low, where low is what rounding took from high: about twice the precision of one number.
template <class B>
struct Compensated {
  B high;
  B low;
};

// a + b, for |a| >= |b|, or any a that is a multiple of the sum's last place.
template <Lanes B>
Compensated<B> exact_sum(OrNumber<B> a, B b) {
  const B sum = a + b;
  return {sum, (a - sum) + b};
}

// Splits x into halves so short that their products are exact.
template <Lanes B>
Compensated<B> halves(B x) {
  constexpr Word<B> last_place = Word<B>{1} << ((Limits<B>::digits + 1) / 2);
  const B high = from_bits<B>((bits_of(x) + last_place / 2) & ~(last_place - 1));
  return {high, x - high};
}

template <Lanes B>
Compensated<B> exact_product(B a, OrNumber<B> b) {
  const B product = a * b;
#if defined(__FMA__) || defined(__aarch64__)
  return {product, mul_add(a, b, B(-product.data))};
#else
  const auto [a1, a2] = halves(a);
  const auto [b1, b2] = halves(b);
  return {product, (a1 * b1 - product) + a1 * b2 + a2 * b1 + a2 * b2};
#endif
}

template <Lanes B>
Compensated<B> operator*(Compensated<B> a, OrNumber<B> b) {
  const Compensated<B> product = exact_product(a.high, b);
  return {product.high, mul_add(a.low, b, product.low)};
}

template <Lanes B>
Compensated<B> exact_quotient(B a, B b) {
  const B inverse = 1 / b;
  const B quotient = a * inverse;
  const Compensated<B> back = exact_product(quotient, b);
  return {quotient, ((a - back.high) - back.low) * inverse};
}

}  // namespace tapegrad::formulas
