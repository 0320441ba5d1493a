// The exponential, the logarithm and the normal distribution's tail, in the unrounded pieces from
// which other formulas are put together.
#pragma once

#include <tapegrad/tensor/formulas/exact.hpp>
#include <tapegrad/tensor/formulas/polynomials.hpp>

namespace tapegrad::formulas {

// exp(-x) is 0 beyond this, even when multiplied by x.
template <class B>
inline constexpr double exp_reach = is_float<B> ? 120 : 780;

// exp(-x) is 0 beyond about 0.7 of this, even when multiplied by the largest number.
template <class B>
inline constexpr double scaled_exp_reach = is_float<B> ? 300 : 2200;

// ln(2). Its high part is short, so that multiplying it by an exponent is exact.
template <Lanes B>
Compensated<B> ln2() {
  return {by_precision<B>(0x1.62ep-1, 0x1.62e42fefa4p-1),
          by_precision<B>(0x1.0bfbe8p-15, -0x1.8432a1b0e2634p-43)};
}

// exp(x) = (1 + p) 2^n, with n whole and |p| < 0.42. A factor applied before 2^n cannot be lost to
// underflow, and p keeps the digits that exp(x) - 1 needs.
template <class B>
struct Exponential {
  B p;
  B n;

  // x = n ln(2) + r, and p = exp(r) - 1.
  explicit Exponential(B x) : n(doublings(x)) {
    p = series(minus_product(minus_product(x, n, ln2<B>().high), n, ln2<B>().low));
  }

  // An error e in x is a relative error e in exp(x), so a computed x needs its low part.
  explicit Exponential(Compensated<B> x) : n(doublings(x.high)) {
    p = series(minus_product(x.high, n, ln2<B>().high) + minus_product(x.low, n, ln2<B>().low));
  }

  B value() const { return scale(1 + p, n); }

  // These two are quicker, and hold for -exp_reach <= x <= 0.
  B fraction() const { return scale_down(1 + p, n); }
  B fraction_of(B whole) const { return scale_down(mul_add(whole, p, whole), n); }

  // exp(x) - 1, for x <= 0.
  B minus_one() const {
    const B power = power_of_two(at_least(n, -60));
    return mul_add(power, p, power - 1);
  }

  // factor * (exp(x) - 1), for any x.
  B minus_one_times(Scientific<B> factor) const {
    const B bounded = at_least(n, -60);
    const B rest = p + (1 - power_of_two(-at_most(bounded, 60)));
    return scale(factor.mantissa * rest, bounded + factor.exponent);
  }

 private:
  static B doublings(B x) { return mul_add(x, 1.4426950408889634, rounder<B>) - rounder<B>; }
  static B series(B r) { return mul_add(r * r, exp_polynomial(r), r); }
};

// -|x|, held within exp_reach.
template <Lanes B>
B decay_argument(B x) {
  return at_least(minus_abs(x), -exp_reach<B>);
}

// exp(-|x|), which never overflows.
template <Lanes B>
Exponential<B> decay(B x) {
  return Exponential(decay_argument(x));
}

// The w of log(1 + f) = f - f w, for -0.3 <= f <= 1. It is small, so its rounding barely counts.
template <Lanes B>
B log1p_shortfall(B f) {
  const B inverse = 1 / (2 + f);
  const B s = f * inverse;
  return minus_product(f, s * s, log_polynomial(s * s)) * inverse;
}

// log(x) + correction, for a correction of the size of a rounding error.
template <Lanes B>
B corrected_log(B x, OrNumber<B> correction) {
  const auto [mantissa, n] = scientific(x);
  const B f = mantissa - 1;
  const B small = minus_product(mul_add(n, ln2<B>().low, correction), f, log1p_shortfall(f));
  const B result = mul_add(n, ln2<B>().high, f + small);
  const B infinity(Limits<B>::infinity());
  const B special = where(x == 0, -infinity, where(x < 0, Limits<B>::quiet_NaN(), x));
  return where((x > 0) & (x < infinity), result, special);
}

// log(x) to a few more digits than one number holds, for a finite x > 0.
template <Lanes B>
Compensated<B> compensated_log(B x) {
  const auto [mantissa, n] = scientific(x);
  const Compensated<B> divisor = exact_sum(2, mantissa - 1);
  const Compensated<B> quotient = exact_quotient(mantissa - 1, divisor.high);
  const B s = quotient.high;
  const B s_low = quotient.low - s * divisor.low / divisor.high;
  const Compensated<B> leading = exact_sum(n * ln2<B>().high, s + s);
  const B series = mul_add(s * s, mul_add(s, log_polynomial(s * s), s_low + s_low), s_low + s_low);
  return exact_sum(leading.high, leading.low + mul_add(n, ln2<B>().low, series));
}

// The normal density is 0 beyond this many standard deviations.
template <class B>
inline constexpr double normal_reach = is_float<B> ? 15 : 39;

// exp(-rate * x^2)
template <Lanes B>
Exponential<B> gaussian(B x, double rate) {
  return Exponential(exact_product(x * -rate, x));
}

// Phi(-a) = exp(-a^2 / 2) (1 + excess) / (2 a + 4), for 0 <= a <= normal_reach.
template <class B>
struct NormalTail {
  B s;  // a / (a + 2)
  B excess;

  explicit NormalTail(B a) : s(a / (a + 2)), excess(normal_tail_polynomial(s - 0.5)) {}

  // (1 + excess) (1 + e.p) - 1. The small terms are summed before the leading 1 joins them.
  B excess_with(const Exponential<B>& e) const { return mul_add(excess, e.p, e.p) + excess; }
};

}  // namespace tapegrad::formulas
