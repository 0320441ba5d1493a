// The elementary functions at the edges of their domains. tests/accuracy measures them inside.
#include <tapegrad/tapegrad.hpp>

#include <cmath>
#include <limits>
#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;
using tg::Tensor;

namespace {

template <class T>
void check_like(const Tensor& got, const std::vector<T>& xs, const auto& expected) {
  const std::vector<T> ys = got.to_vector<T>();
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const T truth = expected(xs[i]);
    CAPTURE(xs[i], ys[i], truth);
    if (std::isfinite(truth)) {
      const T last_place = std::nextafter(std::abs(truth), T(INFINITY)) - std::abs(truth);
      CHECK(std::abs(ys[i] - truth) <= (truth == 0 ? 0 : 4 * last_place));
    } else {
      CHECK((ys[i] == truth || (std::isnan(ys[i]) && std::isnan(truth))));
    }
  }
}

template <class T>
std::vector<T> special_numbers() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> xs = {Limits::quiet_NaN()};
  for (const T x : {T(0), Limits::denorm_min(), Limits::min(), T(0.5), T(1), T(2), T(3), T(88.5),
                    T(100), T(709.5), T(740), T(1e9), Limits::max() / 2, Limits::infinity()}) {
    xs.insert(xs.end(), {x, -x});
  }
  return xs;
}

}  // namespace

TEMPLATE_TEST_CASE("special inputs give what the C library gives", "", float, double) {
  using T = TestType;
  const std::vector<T> xs = special_numbers<T>();
  const Tensor x = tg::from_vector(xs);
  check_like(tg::exp(x), xs, [](T v) { return std::exp(v); });
  check_like(tg::expm1(x), xs, [](T v) { return std::expm1(v); });
  check_like(tg::log(x), xs, [](T v) { return std::log(v); });
  check_like(tg::log1p(x), xs, [](T v) { return std::log1p(v); });
  check_like(tg::sqrt(x), xs, [](T v) { return std::sqrt(v); });
  check_like(tg::abs(x), xs, [](T v) { return std::abs(v); });
  check_like(tg::sin(x), xs, [](T v) { return std::sin(v); });
  check_like(tg::cos(x), xs, [](T v) { return std::cos(v); });
  check_like(tg::tanh(x), xs, [](T v) { return std::tanh(v); });
  check_like(tg::erf(x), xs, [](T v) { return std::erf(v); });
  check_like(tg::erfc(x), xs, [](T v) { return std::erfc(v); });
  for (const T y : xs) {
    CAPTURE(y);
    const auto power = [y](T v) { return std::pow(v, y); };
    check_like(tg::pow(x, y), xs, power);
    check_like(tg::pow(x, tg::from_vector(std::vector{y})), xs, power);
  }
}

TEST_CASE("powers have finite slopes at a base of 0") {
  const Tensor a = tg::zeros({1}, tg::float64).requires_grad_();
  CHECK(tg::grad(tg::pow(a, 7), {a})[0].item() == 0);
  CHECK(tg::grad(tg::pow(a, 1), {a})[0].item() == 1);
  CHECK(tg::grad(tg::pow(a, 0), {a})[0].item() == 0);

  const Tensor b = tg::tensor({0, 1, 2}, tg::float64).requires_grad_();
  const tg::Tensors slopes = tg::grad(tg::pow(a, b).sum(), {a, b});
  CHECK(slopes[0].item() == 1);
  CHECK(slopes[1].to_vector() == std::vector<double>{0, 0, 0});
}

TEST_CASE("a polynomial's derivatives end in zeros") {
  const Tensor x = tg::tensor({0, -2}, tg::float64).requires_grad_();
  Tensor y = tg::pow(x, 3);
  for (const auto& expected : {std::vector<double>{0, 12}, {0, -12}, {6, 6}, {0, 0}, {0, 0}}) {
    y = tg::grad(y.sum(), {x}, {.create_graph = true})[0];
    CHECK(y.to_vector() == expected);
  }
}

TEST_CASE("pow broadcasts, and takes a number as its base") {
  const Tensor powers = tg::pow(tg::tensor({{2}, {-3}}), tg::tensor({1, 2, 3}));
  CHECK(powers.to_vector() == std::vector<double>{2, 4, 8, -3, 9, -27});
  CHECK(tg::pow(2, tg::tensor({-1, 10})).to_vector() == std::vector<double>{0.5, 1024});
  CHECK_THROWS_WITH(tg::pow(tg::ones({2}), tg::ones({3})), StartsWith("pow: "));
  CHECK_THROWS_WITH(tg::pow(tg::ones({2}), tg::ones({2}, tg::float64)), StartsWith("pow: "));
}

TEST_CASE("abs has slope 0 at 0, and takes int64") {
  const Tensor x = tg::tensor({-2, 0, 3}).requires_grad_();
  CHECK(tg::grad(tg::abs(x).sum(), {x})[0].to_vector() == std::vector<double>{-1, 0, 1});
  CHECK(tg::abs(tg::arange(-1, 2)).to_vector() == std::vector<double>{1, 0, 1});
}

TEST_CASE("writing to the input of a pointwise op before backward is an error") {
  const Tensor x = tg::ones({3}).requires_grad_();
  const Tensor y = tg::tanh(x).sum();
  x.detach().fill_(2);
  CHECK_THROWS_AS(y.backward(), tg::Error);
}
