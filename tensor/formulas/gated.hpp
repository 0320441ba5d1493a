// The activations of the form x * gate(x), where the gate rises from 0 to 1.
#pragma once

#include <tapegrad/tensor/formulas/activations.hpp>

#include <numbers>

namespace tapegrad::formulas {

// x * sigmoid(z), where z has the sign of x, left = -|x| held within reach, and e = exp(-|z|).
template <Lanes B>
B sigmoid_gated(B x, B left, const Exponential<B>& e) {
  return where(x < 0, e.fraction_of(left), x) / (1 + e.fraction());
}

// Its slope, sigmoid(z) + x z' sigmoid'(z), where t = -|x z'|.
template <Lanes B>
B sigmoid_gated_slope(B x, B t, const Exponential<B>& decayed) {
  const B e = decayed.fraction();
  const B above = where(x < 0, decayed.fraction_of((1 + t) + e), mul_add(e, 1 - t, 1));
  return above / square_of_one_plus(e);
}

// x * sigmoid(x)
struct Silu {
  static constexpr auto name = "silu";
  static constexpr auto module_name = "SiLU";

  template <Lanes B>
  B value(B x) const {
    return sigmoid_gated(x, decay_argument(x), decay(x));
  }
  template <Lanes B>
  B slope(B x) const {
    return sigmoid_gated_slope(x, decay_argument(x), decay(x));
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    return slope_of(Sigmoid{}, x) * (2 - tail_clamped(x) * tanh(0.5 * x));
  }
};

// x * Phi(x), where Phi is the normal distribution function
struct Gelu {
  static constexpr auto name = "gelu";
  static constexpr auto module_name = "GELU";
  static constexpr double peak = std::numbers::inv_sqrtpi / std::numbers::sqrt2;  // phi(0)

  // relu(x) - a Phi(-a), where a = |x|.
  template <Lanes B>
  B value(B x) const {
    const B a = at_most(abs(x), normal_reach<B>);
    const NormalTail tail(a);
    const Exponential<B> e = gaussian(a, 0.5);
    const B twice = scale_down(mul_add(tail.s, tail.excess_with(e), tail.s), e.n);
    return mul_add(twice, -0.5, at_least(x, 0));
  }
  // Phi(x) + x phi(x). The slopes at x and -x add up to 1.
  template <Lanes B>
  B slope(B x) const {
    const B a = at_most(abs(x), normal_reach<B>);
    const NormalTail tail(a);
    const B share = mul_add(tail.s, -0.25, 0.25);  // 1 / (2 a + 4)
    const B factor = mul_add(share, tail.excess, minus_product(share, a, peak));
    const B left = gaussian(a, 0.5).fraction_of(factor);
    return where(x > 0, 1 - left, left);
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    const Tensor square = pow(tail_clamped(x), 2);
    return peak * (2 - square) * exp(-0.5 * square);
  }
};

// x (1 + tanh(z / 2)) / 2, where z = 2 sqrt(2 / pi) (x + 0.044715 x^3). It equals x * sigmoid(z),
// which does not cancel.
struct GeluTanh {
  static constexpr auto name = "gelu_tanh";
  static constexpr auto module_name = "GELUTanh";
  static constexpr double linear = 1.5957691216057308;  // z = linear x + cubic x^3
  static constexpr double cubic = 0.07135481627260025;

  template <Lanes B>
  B value(B x) const {
    const B left = left_of(x);
    return sigmoid_gated(x, left, Exponential(z_over_x(left) * left));
  }
  template <Lanes B>
  B slope(B x) const {
    const B left = left_of(x);
    const B t = left * mul_add(left * left, 3 * cubic, linear);
    return sigmoid_gated_slope(x, t, Exponential(z_over_x(left) * left));
  }
  template <class Tensor>
  Tensor curvature(const Tensor& unbounded) const {
    const Tensor x = tail_clamped(unbounded);
    const Tensor square = x * x;
    const Tensor z = x * (linear + cubic * square);
    const Tensor dz = linear + 3 * cubic * square;
    return slope_of(Sigmoid{}, z) * (4 * dz - 2 * linear - x * dz * dz * tanh(0.5 * z));
  }

 private:
  // -|x|, held where z stays within exp_reach.
  template <Lanes B>
  static B left_of(B x) {
    return at_least(minus_abs(x), by_precision<B>(-11, -21.75));
  }

  // linear + cubic x^2, with each constant split into a high and a low part.
  template <Lanes B>
  static Compensated<B> z_over_x(B x) {
    const B linear_high = by_precision<B>(0x1.9884p0, 0x1.9884533d436p0);
    const B linear_low = by_precision<B>(0x1.4cf50ep-18, 0x1.42343f2cf1403p-46);
    const B cubic_low = by_precision<B>(0x1.49b16ap-29, -0x1.6c843a29d1c7p-61);
    const Compensated<B> square = exact_product(x, x);
    const Compensated<B> term = square * cubic;
    const Compensated<B> sum = exact_sum(linear_high, term.high);
    return {sum.high, sum.low + (term.low + mul_add(square.high, cubic_low, linear_low))};
  }
};

// x * tanh(softplus(x)). With e = exp(-|x|), the gate is a ratio of quadratics:
// e (2 + e) / (2 + 2 e + e^2) on the left, and (1 + 2 e) / (1 + 2 e + 2 e^2) on the right.
struct Mish {
  static constexpr auto name = "mish";
  static constexpr auto module_name = "Mish";

  // The gate is e (1 - c) on the left and 1 - c on the right, for a c of at most 0.4.
  template <Lanes B>
  B value(B x) const {
    const B t = decay_argument(x);
    const Exponential decayed(t);
    const B e = decayed.fraction();
    const B half = mul_add(e, e, e);
    const B c = where(x < 0, half, e * e) / where(x < 0, mul_add(e, e + 2, 2), half + 0.5);
    const B lead = where(x < 0, decayed.fraction_of(t), x);
    return minus_product(lead, at_most(lead, exp_reach<B>), c);  // c is 0 at infinity.
  }
  template <Lanes B>
  B slope(B x) const {
    const B t = decay_argument(x);
    const Exponential decayed(t);
    const B e = decayed.fraction();
    const B left = mul_add(e, mul_add(e, mul_add(e, 0.25, 1), t + 1.5), t + 1);
    const B right = mul_add(e, mul_add(e, mul_add(e + 1, mul_add(t, -4, 4), 2), 4), 1);
    // The gate's denominator is 2 (1 + u) on the left, and 1 + u on the right.
    const B u = where(x < 0, mul_add(e * e, 0.5, e), 2 * mul_add(e, e, e));
    return where(x < 0, decayed.fraction_of(left), right) / square_of_one_plus(u);
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    const Tensor softplus = -value_of(LogSigmoid{}, -x);
    const Tensor s = value_of(Sigmoid{}, x);
    const Tensor bend = 1 - s * (1 + 2 * tanh(softplus));
    return slope_of(Tanh{}, softplus) * s * (2 + tail_clamped(x) * bend);
  }
};

}  // namespace tapegrad::formulas
