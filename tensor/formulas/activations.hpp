// The S-shaped activations, and the smooth relatives of ReLU that come from exp and log.
#pragma once

#include <tapegrad/tensor/formulas/exponential.hpp>
#include <tapegrad/tensor/formulas/formula.hpp>

#include <cmath>

namespace tapegrad::formulas {

// x / (1 + |x|)
struct Softsign {
  static constexpr auto name = "softsign";
  static constexpr auto module_name = "Softsign";
  static constexpr bool cheap_slope = true;

  template <Lanes B>
  B value(B x) const {
    const B bounded = clamped(x, -1e30, 1e30);  // inf / inf is NaN.
    return bounded / (1 + abs(bounded));
  }
  template <class V>
  V slope(const V& x) const {
    const V inverse = 1 / (1 + abs(x));
    return inverse * inverse;
  }
};

// sigmoid(x), from e = exp(-|x|).
template <Lanes B>
B logistic(B x, B e) {
  return where(x < 0, e, 1) / (1 + e);
}

// (1 + e)^2, with one rounding that counts rather than three.
template <Lanes B>
B square_of_one_plus(B e) {
  return mul_add(e, e + 2, 1);
}

// 1 / (1 + exp(-x))
struct Sigmoid {
  static constexpr auto name = "sigmoid";
  static constexpr auto module_name = "Sigmoid";

  template <Lanes B>
  B value(B x) const {
    return logistic(x, decay(x).fraction());
  }
  // The textbook's y (1 - y) loses every digit as y nears 1.
  template <Lanes B>
  B slope(B x) const {
    const B e = decay(x).fraction();
    return e / square_of_one_plus(e);
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    return tanh(-0.5 * x) * slope_of(Sigmoid{}, x);
  }
};

struct Tanh {
  static constexpr auto name = "tanh";
  static constexpr auto module_name = "Tanh";

  // tanh |x| = -m / (m + 2), where m = exp(-2 |x|) - 1.
  template <Lanes B>
  B value(B x) const {
    const B m = decay(x + x).minus_one();
    return abs(m / (m + 2)) | sign_bit(x);
  }
  template <Lanes B>
  B slope(B x) const {
    return 4 * slope_of(Sigmoid{}, x + x);
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    return -2 * tanh(x) * slope_of(Tanh{}, x);
  }
};

// x - tanh(x)
struct Tanhshrink {
  static constexpr auto name = "tanhshrink";
  static constexpr auto module_name = "Tanhshrink";

  // Near 0 the two terms cancel. Further out, |x| - tanh |x| = (|x| - 1) + 2 sigmoid(-2 |x|).
  template <Lanes B>
  B value(B x) const {
    const auto near_zero = abs(x) < 1;
    const B square = x * x;
    const B e = decay(x + x).fraction();
    const B above = where(near_zero, square * abs(x), e + e);
    const B below = where(near_zero, mul_add(square, tanhshrink_polynomial(square), 3), 1 + e);
    return (at_least(abs(x) - 1, 0) + above / below) | sign_bit(x);
  }
  template <class V>
  V slope(const V& x) const {
    const V t = value_of(Tanh{}, x);
    return t * t;
  }
};

// log(1 + exp(-|x|))
template <Lanes B>
B log1p_of_decay(B x) {
  const B e = decay(x).fraction();
  return minus_product(e, e, log1p_shortfall(e));
}

// log(sigmoid(x))
struct LogSigmoid {
  static constexpr auto name = "log_sigmoid";
  static constexpr auto module_name = "LogSigmoid";

  template <Lanes B>
  B value(B x) const {
    return at_most(x, 0) - log1p_of_decay(x);
  }
  // sigmoid(-x)
  template <Lanes B>
  B slope(B x) const {
    return logistic(-x, decay(x).fraction());
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    return -slope_of(Sigmoid{}, x);
  }
};

// log(1 + exp(beta x)) / beta, or x where beta x > threshold
struct Softplus {
  static constexpr auto name = "softplus";
  static constexpr auto module_name = "Softplus";
  static constexpr ParameterNames parameter_names{"beta", "threshold"};
  double beta = 1;
  double threshold = 20;

  static constexpr auto needs = "a finite beta other than 0, and a threshold that is a number";
  bool valid() const { return std::isfinite(beta) && beta != 0 && !std::isnan(threshold); }

  // (max(beta x, 0) + log(1 + e)) / beta, where e = exp(-|beta x|).
  template <Lanes B>
  B value(B x) const {
    if (beta == 1) return where(x > threshold, x, at_least(x, 0) + log1p_of_decay(x));
    const auto [mantissa, exponent] = scientific(B(beta));
    const Exponential<B> e = decay_at(x);
    const B lead = (1 + e.p) / mantissa;
    const B tail = scale(minus_product(lead, lead, log1p_shortfall(e.value())), e.n - exponent);
    return where(is_linear(x), x, where(oriented(x) > 0, x, 0) + tail);
  }
  template <Lanes B>
  B slope(B x) const {
    if (beta == 1) return where(x > threshold, 1, value_of(Sigmoid{}, x));
    return where(is_linear(x), 1, logistic(oriented(x), decay_at(x).value()));
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    const Tensor z = beta * x;
    return beta * slope_of(Sigmoid{}, z) * (z < threshold);
  }

 private:
  // x with the sign of beta x.
  template <Lanes B>
  B oriented(B x) const {
    return x ^ sign_bit(B(beta));
  }

  // exp(-|beta x|), with the product kept exact.
  template <Lanes B>
  Exponential<B> decay_at(B x) const {
    const auto [mantissa, exponent] = scientific(B(beta));
    const B scaled = at_least(scale(minus_abs(x), exponent), -scaled_exp_reach<B>);
    return Exponential(exact_product(scaled, abs(mantissa)));
  }

  // Whether beta x > threshold, before any rounding: the function jumps there.
  template <Lanes B>
  auto is_linear(B x) const {
    const B edge = threshold / abs(B(beta));
    const auto [mantissa, exponent] = scientific(B(beta));
    const Compensated<B> back = exact_product(scale(edge, exponent), abs(mantissa));
    const auto edge_is_linear = (back.high - threshold) + back.low > 0;
    return (oriented(x) > edge) | ((oriented(x) == edge) & edge_is_linear);
  }
};

// x if x > 0, else alpha (exp(x) - 1)
struct Elu {
  static constexpr auto name = "elu";
  static constexpr auto module_name = "ELU";
  static constexpr ParameterNames parameter_names{"alpha"};
  double alpha = 1;

  static constexpr auto needs = "a finite alpha";
  bool valid() const { return std::isfinite(alpha); }

  template <Lanes B>
  B value(B x) const {
    if (alpha == 1) return where(x > 0, x, decay(x).minus_one());
    return where(x > 0, x, alpha * exp_of_negative(x).minus_one());
  }
  template <Lanes B>
  B slope(B x) const {
    if (alpha == 1) return where(x > 0, 1, decay(x).fraction());
    const auto [mantissa, exponent] = scientific(B(alpha));
    const Exponential<B> e = exp_of_negative(x);
    return where(x > 0, 1, scale(mul_add(mantissa, e.p, mantissa), e.n + exponent));
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    return slope_of(*this, x) * (x < 0);
  }

 private:
  // exp(x), for the lanes where x <= 0.
  template <Lanes B>
  static Exponential<B> exp_of_negative(B x) {
    return Exponential(at_least(x, -scaled_exp_reach<B>));
  }
};

// gain * elu(x, alpha), with the constants that keep a layer's mean at 0 and its variance at 1
struct Selu {
  static constexpr auto name = "selu";
  static constexpr auto module_name = "SELU";
  static constexpr double gain = 1.0507009873554804934;
  static constexpr double gain_less_one = 0.0507009873554804934;
  static constexpr double gain_alpha = 1.7580993408473768599;

  // The rounded gain is too large, and would overflow one input too soon.
  template <Lanes B>
  B value(B x) const {
    return where(x > 0, mul_add(x, gain_less_one, x), gain_alpha * decay(x).minus_one());
  }
  template <Lanes B>
  B slope(B x) const {
    return where(x > 0, gain, decay(x).fraction_of(B(gain_alpha)));
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    return slope_of(*this, x) * (x < 0);
  }
};

// x if x > 0, else alpha (exp(x / alpha) - 1)
struct Celu {
  static constexpr auto name = "celu";
  static constexpr auto module_name = "CELU";
  static constexpr ParameterNames parameter_names{"alpha"};
  double alpha = 1;

  static constexpr auto needs = "a finite alpha other than 0";
  bool valid() const { return std::isfinite(alpha) && alpha != 0; }

  // A tiny x / alpha may have underflowed, and the result there is x.
  template <Lanes B>
  B value(B x) const {
    if (alpha == 1) return value_of(Elu{}, x);
    const Compensated<B> z = exponent_at(x);
    return where(abs(z.high) < 1e-18, x, Exponential(z).minus_one_times(scientific(B(alpha))));
  }
  template <Lanes B>
  B slope(B x) const {
    if (alpha == 1) return slope_of(Elu{}, x);
    return Exponential(exponent_at(x)).value();
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    return slope_of(*this, x) * (x < 0) / alpha;
  }

 private:
  // min(x, 0) / alpha
  template <Lanes B>
  Compensated<B> exponent_at(B x) const {
    const auto [mantissa, exponent] = scientific(B(alpha));
    return exact_quotient(clamped(scale(x, -exponent), -scaled_exp_reach<B>, 0), mantissa);
  }
};

}  // namespace tapegrad::formulas
