// The checker's verdicts on hard cases: right rules that look wrong, wrong rules that look right,
// and points where no verdict is possible.
#include <tapegrad/tapegrad.hpp>

#include <cmath>

#include "support/catch.hpp"
#include "support/rules.hpp"

namespace tg = tapegrad;
namespace F = tg::nn::functional;
using tg::Tensor;
using tg::Verdict;

namespace {

Tensor sine(const Tensor& x) { return tg::sin(x); }
Tensor relu(const Tensor& x) { return F::relu(x); }
Tensor gelu(const Tensor& x) { return F::gelu(x); }
Tensor total(const Tensor& x) { return x.sum(); }

// The slope of an elementwise function.
Tensor slope_of(const tg::TensorFunction& f, const Tensor& x) {
  const tg::EnableGrad recording;
  const Tensor leaf = x.detach().requires_grad_();
  return tg::grad(f(leaf).sum(), {leaf})[0];
}

// A right function, with the point that makes it hard.
struct Case {
  const char* name;
  tg::TensorFunction f;
  Tensor x;
  bool is_decidable = true;  // false if the forward's rounding hides its largest slope
};

std::vector<Case> hard_cases() {
  const Tensor X = five_points();
  const auto square = [](const Tensor& x) { return x * x; };
  const auto log = [](const Tensor& x) { return tg::log(x); };
  const auto sigmoid = [](const Tensor& x) { return F::sigmoid(x); };
  const auto unit = [](const Tensor& x) { return x / tg::sqrt((x * x).sum()); };
  return {
      {"relu on its kink", relu, doubles({-1, 0, 1})},
      {"relu near its kink", relu, doubles({-3e-7, 3e-7})},
      {"x^2 at 1e8", square, 1e8 * X},
      {"x^2 at 1e12", square, 1e12 * X},
      {"x / |x| at 1e-8", unit, 1e-8 * X},
      {"log at 1e-5", log, doubles({1e-5, 1})},
      {"log at 1e-7", log, doubles({1e-7, 1})},
      {"exp(20 x)", [](const Tensor& x) { return tg::exp(20 * x); }, X},
      {"sum of exp(20 x)", [](const Tensor& x) { return tg::exp(20 * x).sum(); }, X},
      {"sin(1000 x)", [](const Tensor& x) { return tg::sin(1000 * x); }, X},
      {"sin(1e5 x)", [](const Tensor& x) { return tg::sin(1e5 * x); }, X},
      {"sin(x) + 1e9", [](const Tensor& x) { return tg::sin(x) + 1e9; }, X},
      {"tanh in float32", [](const Tensor& x) { return tg::tanh(x); }, X.to(tg::float32)},
      {"softmax", [](const Tensor& x) { return F::softmax(x, 0); }, doubles({30, 0, -30}), false},
      {"max near a tie", [](const Tensor& x) { return x.max(); }, doubles({1, 1 + 1e-7, 0})},
      // Scale.
      {"x^2 at 1e150", square, 1e150 * X},
      {"x^2 at 1e-150", square, 1e-150 * X},
      {"log at 1e-290", log, doubles({1e-290})},
      {"sin at 1e-290", sine, doubles({1e-290, 0})},
      {"sin at 1e6", sine, 1e6 * X},
      {"x / |x| with a zero", unit, doubles({0, 3e-40, 4e-40})},
      {"exp near overflow", [](const Tensor& x) { return tg::exp(x); }, doubles({700})},
      {"sigmoid's tail", sigmoid, doubles({-600, -601})},
      {"1e-30 sin", [](const Tensor& x) { return 1e-30 * tg::sin(x); }, X},
      {"1e-30 relu", [](const Tensor& x) { return 1e-30 * F::relu(x); }, X},
      // Fine structure.
      {"sin(1e8 x)", [](const Tensor& x) { return tg::sin(1e8 * x); }, X},
      {"sin(1 / x)", [](const Tensor& x) { return tg::sin(1 / x); }, 1e-4 * X},
      {"period 2^-10", [](const Tensor& x) { return tg::sin(2048 * M_PI * x); }, X},
      {"a small ripple", [](const Tensor& x) { return x + 1e-6 * tg::sin(1e6 * x); }, X},
      {"a narrow wiggle", [](const Tensor& x) { return x + x * tg::exp(-1e12 * x * x); }, 0 * X},
      {"a steep step", [](const Tensor& x) { return tg::tanh(1e12 * x); }, 1e-12 * X},
      {"near a pole", [](const Tensor& x) { return 1 / (x - 1); }, 1 + 1e-6 * X},
      {"near a domain's edge", [](const Tensor& x) { return tg::sqrt(1 - x); },
       doubles({1 - 1e-7})},
      {"near a jump", [](const Tensor& x) { return F::hardshrink(x); }, 0.5 + 1e-7 * X},
      {"between close jumps", [](const Tensor& x) { return F::hardshrink(x, 1e-6); }, 1e-6 * X},
      {"between close kinks", [](const Tensor& x) { return F::softshrink(x, 1e-6); }, 1e-6 * X},
      {"a three-way tie", [](const Tensor& x) { return x.max(); }, doubles({1, 1, 1})},
      {"a kink in the curvature", [](const Tensor& x) { return F::elu(x); }, doubles({0, 1e-9})},
      // Rounding that the outputs do not show.
      {"cancellation", [](const Tensor& x) { return 0.3 * ((tg::sin(x) + 1e8) - 1e8); }, X},
      {"partial cancellation", [](const Tensor& x) { return ((x + 1e8) - 1e8) + x * x; }, X},
      {"cos(x) - 1", [](const Tensor& x) { return 0.7 * (tg::cos(x) - 1); }, 1e-4 * X},
      {"(e^x - 1) / x", [](const Tensor& x) { return (tg::exp(x) - 1) / x; }, 1e-3 * X},
      {"naive variance", [](const Tensor& x) { return (x * x).mean() - x.mean() * x.mean(); },
       1e4 + X},
      {"float32 inside",
       [](const Tensor& x) { return 0.3 * tg::sin(x.to(tg::float32)).to(tg::float64); }, X},
  };
}

}  // namespace

TEST_CASE("gradcheck passes right gradients at hard points") {
  for (const Case& c : hard_cases()) {
    const auto report = check(c.f, c.x);
    INFO(c.name << "\n" << report);
    CHECK(report.verdict == (c.is_decidable ? Verdict::pass : Verdict::inconclusive));
  }
}

TEST_CASE("gradcheck fails the same functions when their rules are off") {
  for (const Case& c : hard_cases()) {
    // On a kink, a smaller slope is still between the two sides.
    for (const double factor : {-1.0, 0.0, 1.001}) {
      if (factor >= 0 && std::string(c.name) == "a three-way tie") continue;
      const auto scaled = with_rule([](const Tensor& y) { return y; },
                                    [&](const Tensor&, const Tensor& g) { return factor * g; });
      const auto report = check([&](const Tensor& x) { return scaled(c.f(x)); }, c.x);
      INFO(c.name << ", times " << factor << "\n" << report);
      CHECK(report.verdict == Verdict::fail);
    }
  }
}

TEST_CASE("gradcheck fails wrong rules") {
  const Tensor X = five_points();
  const auto fails = [](const char* name, const tg::TensorFunction& f, const UnaryRule& rule,
                        const Tensor& x) {
    const auto report = check(with_rule(f, rule), x);
    INFO(name << "\n" << report);
    CHECK(report.verdict == Verdict::fail);
  };
  using T = const Tensor&;
  const auto cosine = [](T x, T g) { return g * tg::cos(x); };

  for (const double r : {1e-2, 1e-3, 1e-4, 1e-6, 1e-7}) {
    fails(
        "slightly large", sine, [&](T x, T g) { return cosine(x, g) * (1 + r); }, X);
  }
  for (const Tensor& at : {X, doubles({0.3, 0.9, 2})}) {
    fails(
        "gelu_tanh's slope", gelu, [](T x, T g) { return g * slope_of(F::gelu_tanh, x); }, at);
  }
  fails(
      "small and negated", [](T x) { return 1e-7 * sine(x); },
      [&](T x, T g) { return -1e-7 * cosine(x, g); }, X);
  fails(
      "a lost tail", F::sigmoid, [](T, T g) { return 0 * g; }, doubles({-20, -15, -13}));
  for (const double r : {1e-2, 1e-7}) {
    const Tensor factors = 1 + r * tg::eq(tg::arange(1000, tg::float64), 617);
    fails(
        "one in 1,000", sine, [&](T x, T g) { return cosine(x, g) * factors; },
        tg::linspace(-3, 3, 1000, tg::float64));
  }
  fails(
      "no upstream", sine, [](T x, T) { return tg::cos(x); }, X);
  fails(
      "no upstream, summed", [](T x) { return total(sine(x)); }, [](T x, T) { return tg::cos(x); },
      X);
  fails(
      "|g|", sine, [&](T x, T g) { return cosine(x, tg::abs(g)); }, X);
  fails(
      "g^2", sine, [&](T x, T g) { return cosine(x, g * g); }, X);
  fails(
      "first row",
      [](T x) {
        return tg::broadcast_to(x, {3, 5});
      },
      [](T, T g) { return g.slice(0, 0, 1).reshape({5}); }, X);
  fails(
      "softmax's diagonal", [](T x) { return F::softmax(x, 0); },
      [](T x, T g) { return g * F::softmax(x, 0) * (1 - F::softmax(x, 0)); }, X);
  fails(
      "guided relu", relu, [](T x, T g) { return g * (x > 0) * (g > 0); }, X);

  fails(
      "clipped", sine, [&](T x, T g) { return tg::clamp(cosine(x, g), -100, 100); }, X);
  fails(
      "small upstream dropped", sine, [&](T x, T g) { return cosine(x, F::hardshrink(g, 1e-5)); },
      X);
  fails(
      "mean upstream", sine, [&](T x, T g) { return cosine(x, g.mean()); }, X);
  fails(
      "a lost upper tail", F::sigmoid, [](T, T g) { return 0 * g; }, doubles({20}));
  fails(
      "beyond both sides of a kink", relu,
      [](T x, T g) { return g * ((x > 0) + 1.01 * tg::eq(x, 0)); }, doubles({-1, 0, 1}));
  fails(
      "a misplaced kink", relu, [](T x, T g) { return g * (x > 1e-9); }, doubles({-1, 1e-10, 1}));
  fails(
      "a leak", relu, [](T x, T g) { return g * ((x > 0) + 1e-6 * (x < 0)); }, X);
  fails(
      "wrong only at 0", sine, [&](T x, T g) { return cosine(x, g) * tg::ne(x, 0); },
      doubles({0, 1}));
  fails(
      "wrong only at 1", sine, [&](T x, T g) { return cosine(x, g) * tg::ne(x, 1); },
      doubles({0, 1}));
  fails(
      "straight through a sign", [](T x) { return x > 0; }, [](T, T g) { return g; }, X);
  fails(
      "straight through a gap", [](T x) { return F::hardshrink(x); }, [](T, T g) { return g; }, X);
  fails(
      "a constant", [](T x) { return 0 * x + 2; }, [](T, T g) { return g; }, X);
  fails(
      "no inner factor", [](T x) { return sine(1e5 * x); },
      [&](T x, T g) { return cosine(1e5 * x, g); }, X);
  fails(
      "a ripple left out", [](T x) { return x + 1e-9 * sine(1e6 * x); }, [](T, T g) { return g; },
      X);
  fails(
      "a wiggle left out", [](T x) { return x + x * tg::exp(-1e12 * x * x); },
      [](T, T g) { return g; }, 0 * X);
  fails(
      "a hidden term left out", [](T x) { return ((x + 1e8) - 1e8) + x; }, [](T, T g) { return g; },
      X);
  fails(
      "NaN", sine, [&](T x, T g) { return cosine(x, g) * (x - 0.3) / (x - 0.3); }, X);
}

TEST_CASE("gradcheck finds a small entry that is wrong among large ones") {
  for (const int count : {20, 200}) {
    const Tensor x = tg::linspace(-1.5, 2, count, tg::float64);
    const Tensor factors = 1 + 1e-3 * tg::eq(tg::arange(count, tg::float64), 7);
    const auto steep = with_rule(
        [](const Tensor& x) { return tg::exp(20 * x); },
        [&](const Tensor& x, const Tensor& g) { return g * 20 * tg::exp(20 * x) * factors; });
    const auto report = check(steep, x);
    INFO(report);
    REQUIRE(report.verdict == Verdict::fail);
    CHECK(report.entry->index == std::vector<int64_t>{7});
  }
}

TEST_CASE("gradcheck allows for a term that rounding swallows in a tail") {
  using T = const Tensor&;
  const auto plain_gelu = [](T x) { return 0.5 * x * (1 + tg::erf(x / std::sqrt(2.0))); };
  const auto plain_mish = [](T x) { return x * tg::tanh(tg::log(1 + tg::exp(x))); };
  const auto two_tails = [](T x) { return tg::log(F::sigmoid(x)) + 3 * tg::exp(-x); };
  CHECK(check(plain_gelu, doubles({-9, -7, 1}), 3));
  CHECK(check(plain_mish, doubles({-50, -30, 1}), 3));
  CHECK(check(two_tails, doubles({1, 38, 45})));
  // An exact forward has no such excuse.
  const auto no_tail = [](T x, T g) { return g * slope_of(gelu, x) * (x > -8); };
  CHECK(check(with_rule(gelu, no_tail), doubles({-9, -7, 1})).verdict == Verdict::fail);
}

TEST_CASE("gradcheck does not take a narrow function far from 0 for noise") {
  const Tensor gain = tg::ones({1});  // captured, so the check stays in float32
  const auto layer_norm = [&](const Tensor& x) {
    const Tensor centred = x - x.mean(1, true);
    return gain * centred / tg::sqrt((centred * centred).mean(1, true) + 1e-5);
  };
  tg::manual_seed(1);
  const auto report = check(layer_norm, (1e4 + tg::randn({8, 4}, tg::float64)).to(tg::float32));
  INFO(report);
  CHECK(report.verdict != Verdict::fail);
}

TEST_CASE("gradcheck fails the NaN that an untaken branch leaks") {
  const auto report =
      check([](const Tensor& x) { return tg::where(x > 0, tg::sqrt(x), 0); }, five_points());
  CHECK(report.verdict == Verdict::fail);
  CHECK_THAT(report.reason, ContainsSubstring("NaN"));
}

TEST_CASE("gradcheck passes a flat forward with a zero rule, and any slope within a kink") {
  CHECK(check(relu, doubles({-1, -2})));
  CHECK(check([](const Tensor& x) { return x > 0; }, five_points()));
  CHECK(
      check([](const Tensor& x) { return x.to(tg::int64).to(tg::float64); }, doubles({0.3, 7.5})));
  CHECK(check([](const Tensor& x) { return F::softmax(x, 0); }, doubles({0.5, -INFINITY, 1})));
  for (const double slope : {0.0, 0.3, 1.0}) {
    const auto rule = [&](const Tensor& x, const Tensor& g) {
      return g * ((x > 0) + slope * tg::eq(x, 0));
    };
    CHECK(check(with_rule(relu, rule), doubles({-1, 0, 1})));
  }
}

TEST_CASE("gradcheck is inconclusive, and says why, where the forward cannot tell") {
  const auto says = [](const char* reason, const tg::TensorFunction& f, const Tensor& x) {
    const auto report = check(f, x);
    INFO(reason << "\n" << report);
    CHECK(report.verdict == Verdict::inconclusive);
    CHECK_THAT(report.reason, ContainsSubstring(reason));
  };
  using T = const Tensor&;
  says(
      "jump", [](T x) { return F::hardshrink(x); }, doubles({0.5, 1}));
  says(
      "jump", [](T x) { return F::threshold(x, 0, -2); }, doubles({0, 1}));
  says(
      "infinite slope", [](T x) { return tg::sqrt(x); }, doubles({0, 1}));
  says(
      "infinite slope", [](T x) { return tg::sqrt(F::relu(x - 1)); }, doubles({1, 2}));
  says(
      "infinite slope", [](T x) { return x * tg::log(tg::abs(x) + 1e-300); }, doubles({0, 1}));
  says(
      "not finite", [](T x) { return tg::log(x); }, doubles({-1, 1}));
  says("not finite", sine, doubles({NAN, 1}));
  says(
      "not smooth", [](T x) { return tg::sqrt((x * x).sum()); }, doubles({0, 0}));
  says(
      "noise", [](T x) { return sine(x) + 1e14; }, five_points());
  says(
      "noise", [](T x) { return 0.3 * ((sine(x) + 1e14) - 1e14); }, five_points());
  says(
      "noise", [](T x) { return (x + 1e18) - 1e18; }, five_points());
  says(
      "noise", [](T x) { return 1e6 * (1 - tg::tanh(x)); }, doubles({18, 20, 25}));
  says(
      "noise", [](T x) { return F::softmax(x, 0).sum(); }, five_points());
  says(
      "minimum", [](T x) { return x * x; }, doubles({0}));
  says("noise", sine, 1e17 * five_points());
  says(
      "not finite", [](T x) { return tg::log(x); }, tg::linspace(-1, 2, 999, tg::float64));
  says(
      "never settles", [](T x) { return x + x * tg::pow(tg::abs(x) + 1e-300, 0.05); },
      doubles({0}));
  says(
      "noise", [](T x) { return x * x + 0.3 * ((sine(x) + 1e13) - 1e13); }, five_points());
  const auto chaos = [](Tensor x) {
    for (int i = 0; i < 100; ++i) x = 3.9 * x * (1 - x);
    return x;
  };
  says("noise", chaos, doubles({0.2, 0.31, 0.77}));
  // A forward that does not move proves no zero slope.
  says("noise", with_rule(F::sigmoid, [](T, T g) { return 0 * g; }), doubles({50}));
  int calls = 0;
  says(
      "different results", [&](T x) { return x + ++calls; }, five_points());
}
