// Exact values that the layers and losses must give where other conventions are possible.
#include <tapegrad/tapegrad.hpp>

#include <cmath>
#include <numbers>
#include <type_traits>

#include "support/catch.hpp"
#include "support/rules.hpp"

namespace tg = tapegrad;
namespace F = tg::nn::functional;
using std::numbers::ln2;
using tg::Tensor;
using tg::Tensors;
using Vector = std::vector<double>;

namespace {

bool is_near(const Tensor& x, const tg::Braces& expected) {
  const Tensor wanted = tg::tensor(expected, x.dtype());
  return x.shape() == wanted.shape() &&
         tg::allclose(x, wanted, x.dtype() == tg::float32 ? 3e-7 : 1e-15, 0);
}

Tensors slopes(const Tensor& y, const Tensors& xs) { return tg::grad(y.sum(), xs); }

template <class... Arguments>
constexpr bool drops_with = requires(Tensor x, Arguments... arguments) {
  F::dropout(x, arguments...);
  F::alpha_dropout(x, arguments...);
};
static_assert(drops_with<double, bool> && drops_with<int> && !drops_with<bool>);
static_assert(!std::is_constructible_v<tg::nn::Linear, int, int, int>);

}  // namespace

TEST_CASE("log_softmax of equal large logits is exact") {
  CHECK(is_near(F::log_softmax(tg::tensor({1e8, 1e8}), 0), {-ln2, -ln2}));
}

TEST_CASE("a logit of minus infinity has probability 0, and puts no NaN into any gradient") {
  for (const tg::DType dtype : {tg::float32, tg::float64}) {
    const Tensor x = tg::tensor({{0, -INFINITY, 0}}, dtype).requires_grad_();
    const Tensor weights = tg::tensor({{1, 0, 3}}, dtype);
    const Tensor label = tg::tensor({2}, tg::int64);
    CHECK(is_near(F::softmax(x, 1), {{0.5, 0, 0.5}}));
    CHECK(is_near(F::softmin(-x, 1), {{0.5, 0, 0.5}}));
    CHECK(is_near(F::cross_entropy(x, label), ln2));
    CHECK(is_near(F::cross_entropy(x, weights / 4), ln2));
    const std::vector<std::pair<Tensor, Vector>> cases{
        {(F::softmax(x, 1) * weights).sum(), {-0.5, 0, 0.5}},
        {(F::softmax(x.transpose(0, 1), 0) * weights.transpose(0, 1)).sum(), {-0.5, 0, 0.5}},
        {F::cross_entropy(x, label), {0.5, 0, -0.5}},
        {F::cross_entropy(x, weights / 4), {0.25, 0, -0.25}},
        {F::nll_loss(F::log_softmax(x, 1), label), {0.5, 0, -0.5}}};
    for (const auto& [y, expected] : cases) {
      const Tensor plain = tg::grad(y, {x}, {.retain_graph = true})[0];
      const Tensor recorded = tg::grad(y, {x}, {.create_graph = true})[0];
      CHECK(tg::allclose(plain, tg::from_vector(expected, {1, 3}, dtype)));
      CHECK(tg::allclose(recorded, plain));
      CHECK(std::isfinite(slopes(recorded * weights, {x})[0].sum().item()));
    }
  }
}

TEST_CASE("prelu has a slope for each channel, along dim 1, and that slope may be negative") {
  const Tensor x = tg::full({1, 2, 2}, -1, tg::float64).requires_grad_();
  const Tensor weight = doubles({0.1, 0.2}).requires_grad_();
  const Tensors by_channel = slopes(F::prelu(x, weight), {x, weight});
  CHECK(is_near(by_channel[0], {{{0.1, 0.1}, {0.2, 0.2}}}));
  CHECK(is_near(by_channel[1], {-2, -2}));

  const Tensor points = doubles({-1, 0}).requires_grad_();
  const Tensor negative = doubles({-0.3}).requires_grad_();
  CHECK(is_near(F::prelu(points, negative), {0.3, 0}));
  const Tensors shared = slopes(F::prelu(points, negative), {points, negative});
  CHECK(is_near(shared[0], {-0.3, -0.3}));
  CHECK(is_near(shared[1], {-1}));
}

TEST_CASE("rrelu takes the midpoint in evaluation, and reuses the slopes it drew in training") {
  const Tensor x = doubles({-1, 0, 2}).requires_grad_();
  CHECK(is_near(F::rrelu(x), {-11.0 / 48, 0, 2}));
  CHECK(is_near(slopes(F::rrelu(x), {x})[0], {11.0 / 48, 11.0 / 48, 1}));

  tg::manual_seed(0);
  const Tensor many = tg::full({1001}, -1).requires_grad_();
  const Tensor y = F::rrelu(many, 0.1, 0.4, true);
  const Tensor drawn = slopes(y, {many})[0];
  CHECK(drawn.to_vector() == (-y).to_vector());
  CHECK_THAT(drawn.min().item(), WithinAbs(0.105, 0.005));
  CHECK_THAT(drawn.max().item(), WithinAbs(0.395, 0.005));
}

TEST_CASE("prelu and rrelu give their limits at the infinities, and NaN for NaN") {
  const Tensor x = tg::tensor({-INFINITY, INFINITY, NAN}).requires_grad_();
  for (const double slope : {0.0, 0.25}) {
    for (const Tensor& y : {F::prelu(x, tg::full({1}, slope)), F::rrelu(x, slope, slope),
                            F::rrelu(x, slope, slope, true)}) {
      const Tensor gradient = slopes(y, {x})[0];
      CHECK(y.slice(0, 0, 2).to_vector() == Vector{slope == 0 ? 0 : -INFINITY, INFINITY});
      CHECK(gradient.slice(0, 0, 2).to_vector() == Vector{slope, 1});
      CHECK(std::isnan(y.at({2})));
      CHECK(std::isnan(gradient.at({2})));
    }
  }
}

TEST_CASE("binary cross-entropy has no false kink at logit 0, and is finite at certainty") {
  const auto loss = [](const Tensor& x) {
    return F::binary_cross_entropy_with_logits(x, tg::zeros_like(x));
  };
  CHECK(is_near(loss(doubles(0)), ln2));
  CHECK(is_near(tg::jacobian(loss, doubles(0)), 0.5));
  CHECK(is_near(tg::hessian(loss, doubles(0)), 0.25));

  const Tensor p = tg::tensor({0, 0, 1, 1}).requires_grad_();
  const Tensor y = F::binary_cross_entropy(p, tg::tensor({0, 1, 0, 1}), F::Reduction::none);
  CHECK(is_near(y, {0, 100, 100, 0}));
  CHECK(std::isfinite(tg::abs(slopes(y, {p})[0]).max().item()));
}

TEST_CASE("tied extremes share the gradient evenly") {
  const Tensor x = doubles({{2, 2, 1, 2}, {0, 0, 5, 3}}).requires_grad_();
  CHECK(is_near(slopes(x.max(1), {x})[0], {{1.0 / 3, 1.0 / 3, 0, 1.0 / 3}, {0, 0, 1, 0}}));
  CHECK(is_near(slopes(x.min(), {x})[0], {{0, 0, 0, 0}, {0.5, 0.5, 0, 0}}));
  CHECK(is_near(slopes(tg::maximum(x, 2), {x})[0], {{0.5, 0.5, 0, 0.5}, {0, 0, 1, 1}}));
}

TEST_CASE("only the extremes get a gradient, even an infinite one, and NaN gives NaN") {
  const Tensor x = doubles({-1, 0}).requires_grad_();
  CHECK(slopes(tg::sqrt(x.max()), {x})[0].to_vector() == Vector{0, INFINITY});
  const Tensor spoiled = doubles({1, NAN}).requires_grad_();
  CHECK(std::isnan(slopes(spoiled.max(), {spoiled})[0].at({0})));
}

TEST_CASE("clamp is flat at both bounds, as hardtanh is") {
  const Tensor x = doubles({-1, 0, 0.5, 1, 2}).requires_grad_();
  CHECK(is_near(slopes(tg::clamp(x, 0, 1), {x})[0], {0, 0, 1, 0, 0}));
}

TEST_CASE("prelu's slope is NaN at NaN, whether or not it is recorded") {
  const Tensor x = doubles({NAN, -1, INFINITY}).requires_grad_();
  for (const bool recorded : {false, true}) {
    const Tensor y = F::prelu(x, doubles({0.5})).sum();
    const Tensor slope = tg::grad(y, {x}, {.create_graph = recorded})[0];
    CHECK(std::isnan(slope.at({0})));
    CHECK(is_near(slope.slice(0, 1, 3), {0.5, 1}));
  }
}

TEST_CASE("layers and losses reject bad arguments") {
  const Tensor half = tg::full({4}, 0.5);
  CHECK_THROWS_WITH(F::rrelu(half, 0.5, 0.25), StartsWith("rrelu"));
  CHECK_THROWS_WITH(F::glu(tg::ones({3})), StartsWith("glu"));
  CHECK_THROWS_WITH(F::prelu(tg::ones({2, 3}), tg::ones({2})), StartsWith("prelu"));
  CHECK_THROWS_WITH(F::binary_cross_entropy_with_logits(half, 4 * half),
                    StartsWith("binary_cross"));
  CHECK_THROWS_WITH(F::binary_cross_entropy(half, 4 * half), StartsWith("binary_cross"));
  CHECK_THROWS_WITH(F::binary_cross_entropy(4 * half, half), StartsWith("binary_cross"));
  for (const int label : {-1, 4}) {
    CHECK_THROWS_WITH(F::cross_entropy(half, tg::tensor(label, tg::int64)),
                      StartsWith("cross_entropy"));
    CHECK_THROWS_WITH(F::nll_loss(half, tg::tensor(label, tg::int64)), StartsWith("nll_loss"));
  }
  const Tensor column = half.reshape({4, 1});
  const auto remedy = ContainsSubstring("reshape the target to [4, 1]");
  CHECK_THROWS_WITH(F::mse_loss(column, half), remedy);
  CHECK_THROWS_WITH(F::mse_loss(tg::ones({4, 3}), half), EndsWith("each element of [4, 3]"));
  CHECK_THROWS_WITH(F::l1_loss(column, half), remedy);
  CHECK_THROWS_WITH(F::huber_loss(column, half), remedy);
  CHECK_THROWS_WITH(F::binary_cross_entropy(column, half), remedy);
  CHECK_THROWS_WITH(F::binary_cross_entropy_with_logits(column, half), remedy);
}
