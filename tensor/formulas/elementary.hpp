// The elementary functions: exp, log, powers, sin, cos and the error function.
#pragma once

#include <tapegrad/tensor/formulas/exponential.hpp>
#include <tapegrad/tensor/formulas/formula.hpp>

#include <cmath>
#include <numbers>

namespace tapegrad::formulas {

struct Exp {
  static constexpr auto name = "exp";

  template <Lanes B>
  B value(B x) const {
    return Exponential(clamped(x, -exp_reach<B>, exp_reach<B>)).value();
  }
  template <class V>
  V slope(const V& x) const {
    return value_of(Exp{}, x);
  }
};

struct Expm1 {
  static constexpr auto name = "expm1";

  template <Lanes B>
  B value(B x) const {
    return Exponential(clamped(x, -exp_reach<B>, exp_reach<B>)).minus_one_times({B(1), B(0)});
  }
  template <class V>
  V slope(const V& x) const {
    return value_of(Exp{}, x);
  }
};

struct Log {
  static constexpr auto name = "log";
  static constexpr bool cheap_slope = true;

  template <Lanes B>
  B value(B x) const {
    return corrected_log(x, 0);
  }
  template <class V>
  V slope(const V& x) const {
    return 1 / x;
  }
};

struct Log1p {
  static constexpr auto name = "log1p";
  static constexpr bool cheap_slope = true;

  // log(u + e) = log(u) + e / u, where e is what rounding took from u = 1 + x.
  template <Lanes B>
  B value(B x) const {
    const Compensated<B> u = exact_sum(1, x);
    return corrected_log(u.high, u.low / u.high);
  }
  template <class V>
  V slope(const V& x) const {
    return 1 / (1 + x);
  }
};

struct Sqrt {
  static constexpr auto name = "sqrt";

  template <Lanes B>
  B value(B x) const {
    return xsimd::sqrt(x);
  }
  template <class V>
  V slope(const V& x) const {
    return 0.5 / value_of(Sqrt{}, x);
  }
};

struct Abs {
  static constexpr auto name = "abs";
  static constexpr bool piecewise_linear = true;

  template <Lanes B>
  B value(B x) const {
    return abs(x);
  }
  template <Lanes B>
  B slope(B x) const {
    return where(abs(x) > 0, B(1) | sign_bit(x), abs(x));
  }
};

// x^y = exp(y log(x)). Zeros, infinities and large exponents are left to the C library.
template <Lanes B>
B power(B x, B y) {
  const auto [high, low] = compensated_log(abs(x)) * y;
  const B size =
      Exponential(Compensated<B>{clamped(high, -exp_reach<B>, exp_reach<B>), low}).value();
  const B rounded = y + rounder<B>;
  const B sign_if_odd = from_bits<B>(bits_of(rounded) << (8 * sizeof(Word<B>) - 1));
  const B of_negative =
      where(rounded - rounder<B> == y, size | sign_if_odd, Limits<B>::quiet_NaN());
  const auto usual = (abs(x) > 0) & (abs(x) <= Limits<B>::max()) & (abs(y) <= 16);
  return mend_rare_lanes(where(x < 0, of_negative, size), ~usual,
                         [=](auto lane) { return std::pow(x.data[lane], y.data[lane]); });
}

struct Pow {
  static constexpr auto name = "pow";
  static constexpr bool cheap_slope = true;
  double exponent = 1;

  template <Lanes B>
  B value(B x) const {
    if (exponent == 2) return x * x;
    if (exponent == 1) return x;
    if (exponent == 0) return B(1);
    if (exponent == 3) return x * x * x;
    if (exponent == -1) return 1 / x;
    if (exponent == -2) return 1 / x / x;
    if (exponent == 0.5 || exponent == -0.5) {
      // Unlike sqrt, a power takes no notice of the sign of 0 or of infinity.
      const B root = xsimd::sqrt(where(x == -Limits<B>::infinity(), -x, x + 0));
      return exponent > 0 ? root : 1 / root;
    }
    return power(x, B(exponent));
  }
  // The slope of x^0 is 0 even at x = 0, where x^-1 is infinite.
  template <class V>
  V slope(const V& x) const {
    return exponent * value_of(Pow{exponent == 0 ? 0 : exponent - 1}, x);
  }
};

// sin(x + quarter_turns * pi / 2). Large arguments are left to the C library.
template <int quarter_turns, Lanes B>
B sine(B x) {
  // x = n pi / 2 + r. The pieces of pi / 2 are short, so that their products with n are exact.
  const B rounded = mul_add(x, 2 / std::numbers::pi, rounder<B>);
  const B n = rounded - rounder<B>;
  B r = minus_product(x, n, by_precision<B>(0x1.922p0, 0x1.921fb544p0));
  r = minus_product(r, n, by_precision<B>(-0x1.2aep-18, 0x1.0b4611a6p-34));
  r = minus_product(r, n, by_precision<B>(-0x1.deap-31, 0x1.3198a2ep-69));
  r = minus_product(r, n, by_precision<B>(0x1.184698p-44, 0x1.b839a252049c1p-104));

  // Each quarter turn takes sin to cos, and cos to -sin.
  const Bits<B> turns = bits_of(rounded) + quarter_turns;
  constexpr int top = 8 * sizeof(Word<B>) - 1;
  const auto odd = (from_bits<B>(turns << top) | B(1)) < 0;
  const B sin_r = mul_add(r * r * r, sin_polynomial(r * r), r);
  const B cos_r = mul_add(r * r, cos_polynomial(r * r), 1);
  const B result = where(odd, cos_r, sin_r) ^ sign_bit(from_bits<B>(turns << (top - 1)));
  return mend_rare_lanes(result, abs(x) > by_precision<B>(6000, 1.6e6), [=](auto lane) {
    return quarter_turns == 0 ? std::sin(x.data[lane]) : std::cos(x.data[lane]);
  });
}

struct Sin;

struct Cos {
  static constexpr auto name = "cos";

  template <Lanes B>
  B value(B x) const {
    return sine<1>(x);
  }
  template <class V, class Sine = Sin>  // Sin is defined below.
  V slope(const V& x) const {
    return -value_of(Sine{}, x);
  }
};

struct Sin {
  static constexpr auto name = "sin";

  template <Lanes B>
  B value(B x) const {
    return sine<0>(x);
  }
  template <class V>
  V slope(const V& x) const {
    return value_of(Cos{}, x);
  }
};

// exp(-x^2) is 0 beyond this.
template <class B>
inline constexpr double erf_reach = (normal_reach<B> / std::numbers::sqrt2);

// erfc(|x|) = 2 Phi(-sqrt(2) |x|)
template <Lanes B>
B erfc_of_abs(B x) {
  const B size = at_most(abs(x), erf_reach<B>);
  const Exponential<B> e = gaussian(size, 1);
  const B excess = NormalTail(size * std::numbers::sqrt2).excess_with(e);
  const B sqrt2_low = by_precision<B>(2.4203235e-8, -9.667293313452913e-17);
  const B divisor = mul_add(size, std::numbers::sqrt2, mul_add(size, sqrt2_low, 2));
  return scale_down((1 + excess) / divisor, e.n);
}

struct Erf {
  static constexpr auto name = "erf";

  template <Lanes B>
  B value(B x) const {
    const B near_zero = mul_add(x, erf_polynomial(x * x), x);
    return where(abs(x) < 1, near_zero, (1 - erfc_of_abs(x)) | sign_bit(x));
  }
  template <Lanes B>
  B slope(B x) const {
    return gaussian(at_most(abs(x), erf_reach<B>), 1).fraction_of(B(2 * std::numbers::inv_sqrtpi));
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    return -2 * tail_clamped(x) * slope_of(Erf{}, x);
  }
};

struct Erfc {
  static constexpr auto name = "erfc";

  template <Lanes B>
  B value(B x) const {
    const B tail = erfc_of_abs(x);
    return where(x < 0, 2 - tail, tail);
  }
  template <class V>
  V slope(const V& x) const {
    return -slope_of(Erf{}, x);
  }
};

}  // namespace tapegrad::formulas
