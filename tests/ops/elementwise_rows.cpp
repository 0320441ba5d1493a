// The op table's rows for arithmetic, functions and activations.
#include "rows.hpp"

namespace ops {
namespace {

Real between(Real x, Real low, Real high) { return std::min(std::max(x, low), high); }
Real elu(Real x, Real alpha) { return x > 0 ? x : alpha * std::expm1(x); }

}  // namespace

void Table::add_arithmetic() {
  pairwise(
      "a + b", exact, {any, any}, [](T a, T b) { return a + b; }, std::plus<>());
  pairwise(
      "a - b", exact, {any, any}, [](T a, T b) { return a - b; }, std::minus<>());
  pairwise(
      "a * b", exact, {any, any}, [](T a, T b) { return a * b; }, std::multiplies<>());
  pairwise(
      "a / b", rounded, {any, positive}, [](T a, T b) { return a / b; }, std::divides<>());
  pairwise(
      "a < b", exact, {any, any}, [](T a, T b) { return a < b; }, std::less<>());
  pairwise(
      "a <= b", exact, {any, any}, [](T a, T b) { return a <= b; }, std::less_equal<>());
  pairwise(
      "a > b", exact, {any, any}, [](T a, T b) { return a > b; }, std::greater<>());
  pairwise(
      "a >= b", exact, {any, any}, [](T a, T b) { return a >= b; }, std::greater_equal<>());
  pairwise(
      "eq", exact, {any, any}, [](T a, T b) { return tg::eq(a, b); }, std::equal_to<>());
  pairwise(
      "ne", exact, {any, any}, [](T a, T b) { return tg::ne(a, b); }, std::not_equal_to<>());
  pairwise(
      "maximum", exact, {any, any}, [](T a, T b) { return tg::maximum(a, b); }, fmaxl);
  pairwise(
      "minimum", exact, {any, any}, [](T a, T b) { return tg::minimum(a, b); }, fminl);
  pairwise(
      "pow", rounded, {positive, any}, [](T a, T b) { return tg::pow(a, b); }, powl);
  pairwise(
      "where", exact, {any, any}, [](T a, T b) { return tg::where(a > 0, a, b); },
      [](Real a, Real b) { return a > 0 ? a : b; });
  pointwise(
      "-x", any, [](T x) { return -x; }, std::negate<>(), exact);
  pointwise(
      "x + 3", any, [](T x) { return x + 3; }, [](Real x) { return x + 3; }, exact);
  pointwise(
      "x - 3", any, [](T x) { return x - 3; }, [](Real x) { return x - 3; }, exact);
  pointwise(
      "3 - x", any, [](T x) { return 3 - x; }, [](Real x) { return 3 - x; }, exact);
  pointwise(
      "3 * x", any, [](T x) { return 3 * x; }, [](Real x) { return 3 * x; }, exact);
  pointwise(
      "x * x", any, [](T x) { return x * x; }, [](Real x) { return x * x; }, exact);
  pointwise(
      "x / 3", any, [](T x) { return x / 3; }, [](Real x) { return x / 3; });
  pointwise(
      "3 / x", positive, [](T x) { return 3 / x; }, [](Real x) { return 3 / x; });
  pointwise(
      "maximum(x, 1)", any, [](T x) { return tg::maximum(x, 1); },
      [](Real x) { return fmaxl(x, 1); }, exact);
  pointwise(
      "minimum(1, x)", any, [](T x) { return tg::minimum(1, x); },
      [](Real x) { return fminl(x, 1); }, exact);
  pointwise(
      "clamp", any, [](T x) { return tg::clamp(x, -1, 2); },
      [](Real x) { return between(x, -1, 2); }, exact);
}

void Table::add_functions() {
  pointwise("exp", any, tg::exp, expl);
  pointwise("expm1", any, tg::expm1, expm1l);
  pointwise("log", positive, tg::log, logl);
  pointwise("log1p", {-0.8, 4}, tg::log1p, log1pl);
  pointwise("sqrt", positive, tg::sqrt, sqrtl);
  pointwise("abs", any, tg::abs, fabsl);
  pointwise("sin", wide, tg::sin, sinl);
  pointwise("cos", wide, tg::cos, cosl);
  pointwise("erf", any, tg::erf, erfl);
  pointwise("erfc", any, tg::erfc, erfcl);
  for (const double p : {-2.0, -1.0, 0.0, 0.5, 1.0, 1.75, 2.0, 3.0, 7.0}) {
    pointwise(
        "x^" + std::to_string(p), p >= 0 && p == std::floor(p) ? any : positive,
        [=](T x) { return tg::pow(x, p); }, [=](Real x) { return powl(x, p); });
  }
  pointwise(
      "2.5^x", any, [](T x) { return tg::pow(2.5, x); }, [](Real x) { return powl(2.5, x); });
}

void Table::add_activations() {
  activation("relu", {}, [](Real x) { return leaky(x, 0); });
  activation("relu6", {}, [](Real x) { return between(x, 0, 6); });
  activation("leaky_relu", {0.25}, [](Real x) { return leaky(x, 0.25); });
  activation("elu", {1.5}, [](Real x) { return elu(x, 1.5); });
  activation("selu", {},
             [](Real x) { return 1.0507009873554804934L * elu(x, 1.6732632423543772848L); });
  activation("celu", {1.5}, [](Real x) { return 1.5 * elu(x / 1.5, 1); });
  activation("gelu", {}, [](Real x) { return x * erfcl(-x / sqrtl(2)) / 2; });
  activation("gelu_tanh", {}, [](Real x) {
    return x * sigmoid(sqrtl(8 / acosl(-1)) * (x + 0.044715L * x * x * x));
  });
  activation("silu", {}, [](Real x) { return x * sigmoid(x); });
  activation("mish", {}, [](Real x) { return x * tanhl(softplus(x)); });
  activation("sigmoid", {}, sigmoid);
  activation("log_sigmoid", {}, [](Real x) { return -softplus(-x); });
  activation("tanh", {}, tanhl);
  activation("softplus", {1.5, 9},
             [](Real x) { return 1.5 * x > 9 ? x : softplus(1.5 * x) / 1.5; });
  activation("softsign", {}, [](Real x) { return x / (1 + fabsl(x)); });
  activation("hardtanh", {-2, 3}, [](Real x) { return between(x, -2, 3); });
  activation("hardsigmoid", {}, [](Real x) { return between(x + 3, 0, 6) / 6; });
  activation("hardswish", {}, [](Real x) { return x * between(x + 3, 0, 6) / 6; });
  activation("threshold", {0.75, -2}, [](Real x) { return x > 0.75 ? x : -2; });
  activation("hardshrink", {1.5}, [](Real x) { return fabsl(x) > 1.5 ? x : 0; });
  activation("softshrink", {1.5}, [](Real x) { return x - between(x, -1.5, 1.5); });
  activation("tanhshrink", {}, [](Real x) { return x - tanhl(x); });
  pointwise(
      "rrelu", any, [](T x) { return F::rrelu(x, 0.25, 0.5); },
      [](Real x) { return leaky(x, 0.375); });
}

}  // namespace ops
