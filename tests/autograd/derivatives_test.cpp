// jacobian, hessian and jvp against closed forms.
#include <tapegrad/tapegrad.hpp>

#include "support/catch.hpp"
#include "support/rules.hpp"

namespace tg = tapegrad;
namespace F = tg::nn::functional;
using tg::Tensor;

namespace {

Tensor cube(const Tensor& x) { return x * x * x; }
Tensor sum_of_cubes(const Tensor& x) { return cube(x).sum(); }

}  // namespace

TEST_CASE("jacobian has the output's shape followed by the input's") {
  const Tensor w = doubles({{1, 2, 3}, {4, 5, 6}});
  const Tensor x = doubles({0.5, -1, 2});
  const tg::NoGrad no_grad;
  const Tensor j = tg::jacobian([&](const Tensor& x) { return tg::matmul(w, x); }, x);
  CHECK(j.shape() == w.shape());
  CHECK(j.to_vector() == w.to_vector());
  CHECK_FALSE(j.requires_grad());
  CHECK_FALSE(x.requires_grad());
  CHECK(tg::jacobian([](const Tensor& w) { return w.sum(0); }, w).shape() == tg::Shape{3, 2, 3});
  CHECK(tg::jacobian(cube, doubles(2)).item() == 12);
  CHECK(tg::jacobian(cube, tg::zeros({0})).shape() == tg::Shape{0, 0});
}

TEST_CASE("hessian gives mixed partial derivatives, and zeros for a piecewise linear function") {
  const auto f = [](const Tensor& p) { return p.slice(0, 0, 1) * cube(p.slice(0, 1, 2)); };
  CHECK(tg::hessian(f, doubles({5, 2})).to_vector() == std::vector<double>{0, 12, 12, 60});
  const Tensor flat =
      tg::hessian([](const Tensor& x) { return F::relu(x).sum(); }, doubles({-1, 2}));
  CHECK(flat.shape() == tg::Shape{2, 2});
  CHECK(flat.to_vector() == std::vector<double>(4, 0));
}

TEST_CASE("jvp is the Jacobian times v") {
  const auto softmax = [](const Tensor& x) { return F::softmax(x, 0); };
  for (const tg::DType dtype : {tg::float32, tg::float64}) {
    const Tensor x = five_points().to(dtype);
    const Tensor v = tg::tensor({1, -2, 0, 3, 0.5}, dtype);
    CHECK(
        tg::allclose(tg::jvp(softmax, x, v), tg::matmul(tg::jacobian(softmax, x), v), 1e-5, 1e-6));
    CHECK_FALSE(tg::jvp(softmax, x, v).requires_grad());
  }
}

TEST_CASE("jvp is right through a rule that detaches its upstream") {
  const auto cut =
      with_rule(cube, [](const Tensor& x, const Tensor& g) { return 3 * x * x * g.detach(); });
  const Tensor pushed =
      tg::jvp([&](const Tensor& x) { return cut(x) + x; }, doubles({1, 2}), doubles({10, 1}));
  CHECK(pushed.to_vector() == std::vector<double>{40, 13});
}

TEST_CASE("derivatives can be differentiated again, and treat a captured x as a constant") {
  const tg::DerivativeOptions recorded{.create_graph = true};
  CHECK(check([&](const Tensor& x) { return tg::jacobian(cube, x, recorded); }, five_points(), 2));
  CHECK(check([&](const Tensor& x) { return tg::hessian(sum_of_cubes, x, recorded); },
              five_points()));
  CHECK(check([&](const Tensor& x) { return tg::jvp(cube, x, tg::sin(x), recorded); },
              five_points()));

  const Tensor x = doubles(3).requires_grad_();
  for (const bool create_graph : {false, true}) {
    CHECK(tg::jacobian([&](const Tensor& t) { return t * x; }, x, {create_graph}).item() == 3);
  }
  CHECK_FALSE(x.grad().defined());
}

TEST_CASE("derivatives refuse what would be silently zero, and bad arguments") {
  const Tensor x = five_points();
  const auto detached = [](const Tensor& x) { return x.detach().sum(); };
  CHECK_THROWS_WITH(tg::jacobian(detached, x),
                    StartsWith("jacobian: the function's result was not"));
  CHECK_THROWS_WITH(tg::hessian(detached, x), StartsWith("hessian: the function's result was not"));
  CHECK_THROWS_WITH(tg::jvp(detached, x, x), StartsWith("jvp: the function's result was not"));
  CHECK_THROWS_WITH(tg::hessian(cube, x), ContainsSubstring("must have one element"));
  CHECK_THROWS_WITH(tg::jvp(cube, x, doubles({1})), ContainsSubstring("x is [5] but v is [1]"));
  CHECK_THROWS_WITH(tg::jvp(cube, x, tg::ones({5})), ContainsSubstring("float32"));
  CHECK_THROWS_WITH(tg::jacobian(cube, tg::arange(3)), ContainsSubstring("int64"));
}
