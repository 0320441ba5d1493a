// Each function's definition, arranged only so that it neither cancels nor overflows.
#include "reference.hpp"

#include <cmath>
#include <map>
#include <stdexcept>

namespace accuracy {

#if LDBL_MANT_DIG < 113
// glibc's 113-bit functions, under the names that not every compiler's headers declare.
Quad exp(Quad x) __asm__("expf128");
Quad expm1(Quad x) __asm__("expm1f128");
Quad log(Quad x) __asm__("logf128");
Quad log1p(Quad x) __asm__("log1pf128");
Quad sqrt(Quad x) __asm__("sqrtf128");
Quad sin(Quad x) __asm__("sinf128");
Quad cos(Quad x) __asm__("cosf128");
Quad tanh(Quad x) __asm__("tanhf128");
Quad erf(Quad x) __asm__("erff128");
Quad erfc(Quad x) __asm__("erfcf128");
Quad pow(Quad x, Quad y) __asm__("powf128");
#endif
using std::cos, std::erf, std::erfc, std::exp, std::expm1, std::log, std::log1p, std::pow, std::sin,
    std::sqrt, std::tanh;

namespace {

template <class R>
struct Definitions {
  using J = Jet<R>;
  static inline const R pi = R(3.141592653589793) + R(1.2246467991473532e-16);
  static inline const R root_two = sqrt(R(2));
  static inline const R root_pi = sqrt(pi);

  static R size(R x) { return x < 0 ? -x : x; }
  static R sign(R x) { return x > 0 ? 1 : (x < 0 ? -1 : 0); }
  static J flat(R value) { return {value, 0, 0}; }
  static J line(R x) { return {x, 1, 0}; }
  static J times(R factor, J f) {
    return {factor * f.value, factor * f.slope, factor * f.curvature};
  }

  // x * gate(x)
  static J gated(R x, J gate) {
    return {x * gate.value, gate.value + x * gate.slope, 2 * gate.slope + x * gate.curvature};
  }

  // outer(inner(x))
  static J chain(J (*outer)(R), J inner) {
    const J f = outer(inner.value);
    return {f.value, f.slope * inner.slope,
            f.curvature * inner.slope * inner.slope + f.slope * inner.curvature};
  }

  static J sigmoid(R x) {
    const R e = exp(-size(x));
    const R slope = e / ((1 + e) * (1 + e));
    return {(x < 0 ? e : 1) / (1 + e), slope, -slope * tanh(x / 2)};
  }

  static J softplus(R x) {
    const J s = sigmoid(x);
    return {(x > 0 ? x : 0) + log1p(exp(-size(x))), s.value, s.slope};
  }

  static J hyperbolic_tangent(R x) {
    const J s = sigmoid(2 * x);
    return {tanh(x), 4 * s.slope, 8 * s.curvature};
  }

  static J tanhshrink(R x) {
    const J t = hyperbolic_tangent(x);
    const R u = x * x;
    const R series = x * u * (R(1) / 3 - u * (R(2) / 15 - u * (R(17) / 315 - u * 62 / 2835)));
    return {size(x) < 0x1p-8 ? series : x - t.value, t.value * t.value, -t.curvature};
  }

  static J elu(R x, R alpha, R width) {
    if (x > 0) return line(x);
    const R slope = alpha / width * exp(x / width);
    return {alpha * expm1(x / width), slope, slope / width};
  }

  static J selu(R x) {
    const R gain = (R(1050700987355480493) + R(0.4193349852946)) / R(1e18);
    const R alpha = (R(1673263242354377284) + R(0.8170429916717)) / R(1e18);
    return times(gain, elu(x, alpha, 1));
  }

  static J gelu(R x) {
    const R density = exp(-x * x / 2) / (root_two * root_pi);
    return gated(x, {erfc(-x / root_two) / 2, density, -x * density});
  }

  static J gelu_tanh(R x) {
    const R c = R(44715) / 1000000;
    const J inner{x + c * x * x * x, 1 + 3 * c * x * x, 6 * c * x};
    return gated(x, chain(sigmoid, times(2 * root_two / root_pi, inner)));
  }

  static J hardtanh(R x, R low, R high) {
    return x <= low ? flat(low) : (x >= high ? flat(high) : line(x));
  }

  static J hardsigmoid(R x) { return size(x) < 3 ? times(R(1) / 6, line(x + 3)) : flat(x > 0); }

  static J error_function(R x, R value, R direction) {
    const R slope = direction * 2 / root_pi * exp(-x * x);
    return {value, slope, -2 * x * slope};
  }

  // Each takes x and two parameters.
  static inline const std::map<std::string, J (*)(R, R, R)> all = {
      {"relu", [](R x, R, R) { return x > 0 ? line(x) : flat(0); }},
      {"relu6", [](R x, R, R) { return hardtanh(x, 0, 6); }},
      {"leaky_relu", [](R x, R slope, R) { return times(x > 0 ? 1 : slope, line(x)); }},
      {"elu", [](R x, R alpha, R) { return elu(x, alpha, 1); }},
      {"selu", [](R x, R, R) { return selu(x); }},
      {"celu", [](R x, R alpha, R) { return elu(x, alpha, alpha); }},
      {"gelu", [](R x, R, R) { return gelu(x); }},
      {"gelu_tanh", [](R x, R, R) { return gelu_tanh(x); }},
      {"silu", [](R x, R, R) { return gated(x, sigmoid(x)); }},
      {"mish", [](R x, R, R) { return gated(x, chain(hyperbolic_tangent, softplus(x))); }},
      {"sigmoid", [](R x, R, R) { return sigmoid(x); }},
      {"log_sigmoid",
       [](R x, R, R) {
         return times(-1, chain(softplus, {-x, -1, 0}));
       }},
      {"tanh", [](R x, R, R) { return hyperbolic_tangent(x); }},
      {"softplus",
       [](R x, R beta, R threshold) {
         if (beta * x > threshold) return line(x);
         return times(1 / beta, chain(softplus, times(beta, line(x))));
       }},
      {"softsign",
       [](R x, R, R) {
         const R d = 1 + size(x);
         return J{x / d, 1 / (d * d), -2 * sign(x) / (d * d * d)};
       }},
      {"hardtanh", hardtanh},
      {"hardsigmoid", [](R x, R, R) { return hardsigmoid(x); }},
      {"hardswish", [](R x, R, R) { return gated(x, hardsigmoid(x)); }},
      {"threshold",
       [](R x, R threshold, R value) { return x > threshold ? line(x) : flat(value); }},
      {"hardshrink", [](R x, R lambda, R) { return size(x) > lambda ? line(x) : flat(0); }},
      {"softshrink",
       [](R x, R lambda, R) { return size(x) > lambda ? line(x - sign(x) * lambda) : flat(0); }},
      {"tanhshrink", [](R x, R, R) { return tanhshrink(x); }},

      {"exp",
       [](R x, R, R) {
         return times(exp(x), {1, 1, 1});
       }},
      {"expm1",
       [](R x, R, R) {
         return J{expm1(x), exp(x), exp(x)};
       }},
      {"log",
       [](R x, R, R) {
         return J{log(x), 1 / x, -1 / (x * x)};
       }},
      {"log1p",
       [](R x, R, R) {
         return J{log1p(x), 1 / (1 + x), -1 / ((1 + x) * (1 + x))};
       }},
      {"sqrt",
       [](R x, R, R) {
         return J{sqrt(x), 1 / (2 * sqrt(x)), -1 / (4 * x * sqrt(x))};
       }},
      {"abs", [](R x, R, R) { return times(sign(x), line(x)); }},
      {"sin",
       [](R x, R, R) {
         return J{sin(x), cos(x), -sin(x)};
       }},
      {"cos",
       [](R x, R, R) {
         return J{cos(x), -sin(x), -cos(x)};
       }},
      {"erf", [](R x, R, R) { return error_function(x, erf(x), 1); }},
      {"erfc", [](R x, R, R) { return error_function(x, erfc(x), -1); }},
      {"pow",
       [](R x, R y, R) {
         return J{pow(x, y), y * pow(x, y - 1), y * (y - 1) * pow(x, y - 2)};
       }},
  };
};

}  // namespace

template <class Real>
std::function<Jet<Real>(Real)> reference(const Case& which) {
  if (!Definitions<Real>::all.contains(which.name)) {
    throw std::runtime_error("add the definition of " + which.name +
                             " to tests/accuracy/reference.cpp");
  }
  const auto definition = Definitions<Real>::all.at(which.name);
  std::vector<double> p = which.parameters;
  p.resize(2);
  return [definition, a = p[0], b = p[1]](Real x) { return definition(x, a, b); };
}

template std::function<Jet<double>(double)> reference(const Case&);
template std::function<Jet<Quad>(Quad)> reference(const Case&);

}  // namespace accuracy
