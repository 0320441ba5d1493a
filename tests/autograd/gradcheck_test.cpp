// How the checker is used: its reports, orders, dtypes, sizes, and what it leaves behind.
#include <tapegrad/tapegrad.hpp>

#include <cmath>
#include <stdexcept>

#include "support/catch.hpp"
#include "support/rules.hpp"

namespace tg = tapegrad;
namespace F = tg::nn::functional;
using tg::Tensor;
using tg::Tensors;
using tg::Verdict;
using Index = std::vector<int64_t>;

namespace {

Tensor cube(const Tensor& x) { return x * x * x; }

std::string mistake_in(const tg::TensorFunction& f, const UnaryRule& rule, const Tensor& x) {
  return check(with_rule(f, rule), x).likely_mistake;
}

}  // namespace

TEST_CASE("a failure names the input, the index, both values and the bound") {
  const Tensor error = doubles({{0, 0, 0}, {0, 0, 0.25}});
  const auto product = [&](const Tensors& inputs) {
    return tg::custom_op(
        "product", inputs, [](const Tensors& in) { return in[0] * in[1]; },
        [&](const Tensors& in, const Tensor&, const Tensor& g) {
          return Tensors{g * in[1], g * (in[0] + error)};
        });
  };
  const auto report = tg::gradcheck(product, {doubles({{1, 2, 3}, {4, 5, 6}}), 1 + error});
  REQUIRE(report.verdict == Verdict::fail);
  CHECK_FALSE(report);
  CHECK(report.entry->input == "input 1");
  CHECK(report.entry->index == Index{1, 2});
  CHECK(report.entry->output_index == Index{1, 2});
  CHECK_THAT(report.entry->rule, WithinAbs(6.25, 1e-14));
  CHECK_THAT(report.entry->expected, WithinAbs(6, report.entry->bound));
  CHECK(report.entry->bound < 1e-8);
  CHECK(report.likely_mistake.empty());
  CHECK_THAT(Catch::Detail::stringify(report),
             ContainsSubstring("input 1 at [1, 2]") && ContainsSubstring("6.25"));
}

TEST_CASE("a failure names the likely mistake, in small and large problems") {
  using T = const Tensor&;
  for (const int n : {3, 40}) {
    INFO(n);
    tg::manual_seed(0);
    const Tensor x = tg::randn({n, n}, tg::float64);
    const Tensor w = tg::randn({n, n}, tg::float64);
    const auto rows = [](T x) { return tg::stack({x, x, x}); };
    CHECK(mistake_in(
              cube, [](T x, T g) { return -3 * x * x * g; }, x) == "wrong sign");
    CHECK_THAT(mistake_in(
                   cube, [](T x, T g) { return 1.5 * x * x * g; }, x),
               StartsWith("constant factor") && ContainsSubstring("0.5 times"));
    CHECK_THAT(mistake_in(
                   cube, [](T x, T) { return 3 * x * x; }, x),
               StartsWith("upstream ignored"));
    CHECK_THAT(mistake_in(
                   rows, [](T, T g) { return g.slice(0, 0, 1).squeeze(0); }, x),
               StartsWith("broadcast not summed"));
    CHECK_THAT(mistake_in(
                   rows, [](T, T g) { return g.mean(0); }, x),
               StartsWith("broadcast not summed"));
    CHECK_THAT(mistake_in([&](T x) { return tg::matmul(x, w); },
                          [&](T, T g) { return tg::matmul(g, w); }, x),
               StartsWith("transposed"));
    CHECK_THAT(mistake_in([&](T x) { return tg::matmul(w, x); },
                          [&](T, T g) { return tg::matmul(w, g); }, x),
               StartsWith("transposed"));
    CHECK_THAT(mistake_in([](T x) { return x.transpose(0, 1); }, [](T, T g) { return g; }, x),
               StartsWith("transposed"));
    CHECK_THAT(mistake_in([](T x) { return cube(x).sum(); },
                          [](T x, T g) { return (3 * x * x * g).transpose(0, 1); }, x),
               StartsWith("transposed"));
    CHECK_THAT(check([](T x) { return cube(x.detach()); }, x).likely_mistake,
               StartsWith("no gradient"));
    CHECK(mistake_in(
              cube, [](T x, T g) { return 3 * x * g; }, x)
              .empty());
  }
}

TEST_CASE("gradcheck finds mistakes that only a higher order shows") {
  using T = const Tensor&;
  const auto first_failure = [](const tg::TensorFunction& f) {
    const auto report = check(f, five_points(), 3);
    return report.verdict == Verdict::fail ? report.order : 0;
  };
  const auto frozen_square =
      with_rule([](T x) { return x * x; }, [](T x, T g) { return 2 * x.detach() * g; });
  CHECK(check(cube, five_points(), 5));
  CHECK(first_failure(frozen_square) == 2);
  CHECK(first_failure(with_rule(cube, [](T x, T g) { return 3 * x * x * g.detach(); })) == 2);
  CHECK(first_failure(with_rule(cube, [&](T x, T g) { return 3 * frozen_square(x) * g; })) == 3);
  // This rule has a right fast path, and a wrong one for when it is recorded.
  CHECK(first_failure(with_rule(
            cube, [](T x, T g) { return (3 * x * x + tg::is_grad_enabled()) * g; })) == 2);
}

TEST_CASE("gradcheck takes a function that computes gradients itself") {
  const auto penalty = [](const Tensor& x) {
    const Tensor slope = tg::grad(tg::sin(x).sum(), {x}, {.create_graph = true})[0];
    return (slope * slope).sum();
  };
  CHECK(check(penalty, five_points(), 2));
}

TEST_CASE("float32 inputs are checked in float64 where the function allows") {
  using T = const Tensor&;
  const Tensor x = five_points().to(tg::float32);
  const auto off_by = [](double error, const Tensor& one) {
    return with_rule([=](T x) { return tg::sin(x) * (one.defined() ? one : tg::ones_like(x)); },
                     [=](T x, T g) { return g * tg::cos(x) * (1 + error); });
  };
  CHECK_FALSE(check(off_by(0, {}), x).in_float32);
  CHECK(check(off_by(1e-7, {}), x).verdict == Verdict::fail);

  const auto narrow = check(off_by(0, tg::ones({5})), x, 2);
  CHECK(narrow);
  CHECK(narrow.in_float32);
  CHECK(check(off_by(1e-3, tg::ones({5})), x).verdict == Verdict::fail);
}

TEST_CASE("gradcheck checks the inputs that require a gradient, or else all floats") {
  const auto f = [](const Tensors& in) { return F::cross_entropy(in[0] * in[1].detach(), in[2]); };
  const Tensor labels = tg::tensor({2, 0}, tg::int64);
  const Tensor logits = tg::tensor({{1, 2, 3}, {0.5, 0, -1}});
  CHECK(tg::gradcheck(f, {logits, tg::ones({3}), labels}).verdict == Verdict::fail);
  const auto report = tg::gradcheck(f, {logits.requires_grad_(), tg::ones({3}), labels});
  CHECK(report);
  CHECK(report.unchecked == std::vector<std::string>{"input 1"});
}

TEST_CASE("gradcheck moves an input that the function captures") {
  const Tensor x = five_points().requires_grad_();
  const auto wrong = with_rule(cube, [](const Tensor& x, const Tensor& g) { return x * x * g; });
  CHECK(tg::gradcheck([&](const Tensors&) { return cube(x); }, {x}).relative_bound > 0);
  CHECK(tg::gradcheck([&](const Tensors&) { return wrong(x); }, {x}).verdict == Verdict::fail);
  CHECK(tg::gradcheck([&](const Tensors&) { return cube(x); }, {x, x}));
  CHECK(x.to_vector() == five_points().to_vector());
}

TEST_CASE("gradcheck replays random numbers, and leaves everything as it found it") {
  const Tensor x = five_points().to(tg::float32).requires_grad_();
  cube(x).sum().backward();
  const std::vector<double> gradient = x.grad().to_vector();
  const Tensor pending = x * x;
  const tg::RandomState random = tg::random_state();
  const auto noisy = [&](const Tensor& x) {
    return F::dropout(F::rrelu(x, 0.1, 0.4, true), 0.3) * pending.to(x.dtype());
  };
  int calls = 0;
  const auto rule_that_throws = [&](const Tensor&, const Tensor& g) {
    if (++calls > 4) throw std::runtime_error("from the rule");
    return g;
  };
  {
    const tg::NoGrad no_grad;
    const tg::DetectAnomaly detect;
    CHECK(check(noisy, x, 2));
    CHECK(check([](const Tensor& x) { return tg::log(x); }, doubles({1e-9, 1})));
    CHECK_THROWS_WITH(check(with_rule(cube, rule_that_throws), x), "from the rule");
    CHECK_FALSE(tg::is_grad_enabled());
    CHECK_THROWS_AS(tg::log(-x), tg::Error);
  }
  CHECK(tg::random_state() == random);
  CHECK(x.dtype() == tg::float32);
  CHECK(x.grad().to_vector() == gradient);
  CHECK_NOTHROW(pending.sum().backward());
}

TEST_CASE("gradcheck narrows a large problem down to one entry") {
  using T = const Tensor&;
  tg::manual_seed(0);
  const Tensor x = tg::randn({100, 200}, tg::float64);
  const Tensor spot = tg::eq(tg::arange(20000, tg::float64), 12345).reshape({100, 200});
  const auto rule = [&](T x, T g) { return g * (tg::cos(x) + 1e-6 * spot); };
  int calls = 0;
  const auto report = check(with_rule([&](T x) { return ++calls, tg::sin(x); }, rule), x);
  REQUIRE(report.verdict == Verdict::fail);
  CHECK(report.entry->index == Index{61, 145});
  CHECK(report.entry->output_index == Index{61, 145});
  CHECK(calls < 2000);

  CHECK(check([](T x) { return F::relu(x); }, x * (1 - spot)));  // one element is on the kink
  CHECK(check([](T x) { return F::relu(x); }, F::relu(x)));      // half of them are
  CHECK(check([](T x) { return tg::abs(x).sum(); }, F::relu(x)));
  const auto steep_at_zero = [&](T x, T g) { return g * ((x > 0) + 2 * spot); };
  CHECK(check(with_rule(F::relu, steep_at_zero), 0 * x).verdict == Verdict::fail);
  CHECK(check([](T x) { return F::softmax(x, 1); }, x, 2));
  CHECK(check([&](T scale) { return tg::sin(scale * x); }, doubles(0.7)));
}

TEST_CASE("gradcheck counts entries that agree but are below their bound") {
  const auto report = check([](const Tensor& x) { return tg::exp(20 * x).sum(); }, five_points());
  CHECK(report);
  CHECK(report.entries == 5);
  CHECK(report.below_bound >= 2);
}

TEST_CASE("gradcheck takes rank 0 and empty tensors, and rejects what it cannot check") {
  CHECK(check(cube, doubles(2), 3));
  CHECK(check(cube, tg::zeros({0, 3}), 2).entries == 0);
  CHECK_THROWS_WITH(check(cube, five_points(), 0), ContainsSubstring("order is 0"));
  CHECK_THROWS_WITH(check(cube, tg::arange(3)), ContainsSubstring("no float32 or float64 input"));
  CHECK_THROWS_WITH(check([](const Tensor& x) { return x.argmax(0); }, five_points()),
                    ContainsSubstring("must return"));
  CHECK_THROWS_AS(check(cube, Tensor()), tg::Error);
}

TEST_CASE("check_gradient takes plain functions") {
  using Point = std::span<const double>;
  const auto rosenbrock = [](Point p) {
    return std::pow(1 - p[0], 2) + 100 * std::pow(p[1] - p[0] * p[0], 2);
  };
  const auto gradient = [](double factor) {
    return [=](Point p) {
      const double valley = p[1] - p[0] * p[0];
      return std::vector{-2 * (1 - p[0]) - 400 * p[0] * valley, factor * valley};
    };
  };
  CHECK(tg::check_gradient(rosenbrock, gradient(200), {-1.2, 1}));
  const auto report = tg::check_gradient(rosenbrock, gradient(200.0001), {-1.2, 1});
  REQUIRE(report.verdict == Verdict::fail);
  CHECK(report.entry->index == Index{1});
  CHECK_THROWS_WITH(tg::check_gradient(rosenbrock, gradient(200), {1, 2, 3}),
                    ContainsSubstring("x has 3 elements but df returned 2"));

  const auto in_floats = [](Point p) { return 100 + std::sin(static_cast<float>(p[0])); };
  const auto narrow =
      tg::check_gradient(in_floats, [](Point p) { return std::vector{std::cos(p[0])}; }, {1});
  CHECK(narrow);
  CHECK(narrow.in_float32);

  const auto strict_log = [](Point p) {
    if (p[0] <= 1) throw std::domain_error("strict_log");
    return std::log(p[0] - 1);
  };
  const auto strict_slope = [](Point p) { return std::vector{1 / (p[0] - 1)}; };
  CHECK(tg::check_gradient(strict_log, strict_slope, {1.0001}));
  CHECK_THROWS_AS(tg::check_gradient(strict_log, strict_slope, {0.0}), std::domain_error);
}

TEST_CASE("check_gradient calls df only where it has just called f") {
  double last = NAN;
  const auto f = [&](std::span<const double> p) { return last = p[0], std::exp(p[0]); };
  const auto wrong_df = [&](std::span<const double> p) {
    CHECK(p[0] == last);
    return std::vector{2 * std::exp(last)};
  };
  CHECK(tg::check_gradient(f, wrong_df, {0.5}).verdict == Verdict::fail);
}

TEST_CASE("the several gradients of a higher order are not taken for a broadcast") {
  using T = const Tensor&;
  const auto cosine =
      with_rule([](T x) { return tg::cos(x); }, [](T x, T g) { return -g * tg::sin(x.detach()); });
  const auto sine =
      with_rule([](T x) { return tg::sin(x); }, [&](T x, T g) { return g * cosine(x); });
  const auto report = check(sine, five_points(), 3);
  CHECK(report.verdict == Verdict::fail);
  CHECK(report.order == 3);
  CHECK_THAT(report.likely_mistake, !ContainsSubstring("broadcast"));
}

TEST_CASE("a constant factor near 1 is printed with enough digits") {
  CHECK_THAT(mistake_in(
                 cube, [](const Tensor& x, const Tensor& g) { return 3 * (1 + 3e-8) * x * x * g; },
                 five_points()),
             ContainsSubstring("1.00000003 times"));
}
