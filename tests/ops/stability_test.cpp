// The softmax family, glu and the losses at extreme inputs, against long double.
#include <tapegrad/tapegrad.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "compare.hpp"

namespace tg = tapegrad;
namespace F = tg::nn::functional;
using reference::Real;
using tg::Tensor;
using tg::Tensors;
using Row = std::vector<Real>;
using T = const Tensor&;

namespace {

constexpr auto none = tg::nn::Reduction::none;

Row row_of(T x) { return ops::values_of(x).elements; }

double largest_number(tg::DType dtype) { return dtype == tg::float32 ? FLT_MAX : DBL_MAX; }

// The error in units of the last place of `term`. Below the smallest normal number, that is the
// unit.
double ulps(Real actual, Real expected, Real term, tg::DType dtype) {
  if (std::abs(expected) > largest_number(dtype))
    return std::abs(actual) >= largest_number(dtype) ? 0 : INFINITY;
  const Real smallest = dtype == tg::float32 ? FLT_MIN : DBL_MIN;
  const Real unit = std::max(std::exp2(std::logb(term)) * ops::epsilon_of(dtype), smallest);
  return std::isfinite(actual) ? static_cast<double>(std::abs(actual - expected) / unit) : INFINITY;
}

// Each element is `first - second`. Gives the worst error, in ULP of the row's largest term.
double row_error(T actual, const Row& first, const Row& second) {
  Real largest = 0;
  for (std::size_t i = 0; i < first.size(); ++i)
    largest = std::max({largest, std::abs(first[i]), std::abs(second[i])});
  const Row got = row_of(actual);
  double worst = 0;
  for (std::size_t i = 0; i < got.size(); ++i)
    worst = std::max(worst, ulps(got[i], first[i] - second[i], largest, actual.dtype()));
  return worst;
}

Row each(std::size_t count, const std::function<Real(std::size_t)>& f) {
  Row row(count);
  for (std::size_t i = 0; i < count; ++i) row[i] = f(i);
  return row;
}

Real sum(const Row& row) { return std::accumulate(row.begin(), row.end(), Real{0}); }
Real sigmoid(Real x) { return 1 / (1 + std::exp(-x)); }
Real softplus(Real x) { return std::max<Real>(x, 0) + std::log1p(std::exp(-std::abs(x))); }

Row log_softmax(const Row& x) {
  const auto top = static_cast<std::size_t>(std::max_element(x.begin(), x.end()) - x.begin());
  const Real rest =
      sum(each(x.size(), [&](auto i) { return i == top ? 0 : std::exp(x[i] - x[top]); }));
  return each(x.size(), [&](auto i) { return (x[i] - x[top]) - std::log1p(rest); });
}

// Calls test(x, upstream) on rows of many lengths, spreads and offsets, up to the largest numbers.
void for_each_row(const std::function<void(T, T)>& test) {
  tg::manual_seed(0);
  for (const tg::DType dtype : {tg::float32, tg::float64}) {
    for (const int length : {1, 2, 3, 10, 37, 1000}) {
      for (const double spread : {1e-6, 1.0, 5.0, 20.0, 90.0, 750.0, 1e20, largest_number(dtype)}) {
        for (const double offset : {0.0, 0.3, 50.0, -1e4, 1e8}) {
          const Tensor x = ((2 * tg::rand({length}, dtype) - 1) * spread + offset).requires_grad_();
          CAPTURE(dtype, length, spread, offset);
          test(x, tg::randn({length}, dtype));
        }
      }
    }
  }
}

// A function of one row, along the last dim and along the first, which takes another kernel.
std::array<Tensor, 2> along_both_dims(const std::function<Tensor(T, int)>& f, T x) {
  return {f(x, 0), f(tg::stack({x, x.detach()}, 1), 0).slice(1, 0, 1).squeeze(1)};
}

Tensor gradient(T y, T x, T upstream) {
  return tg::grad(y, {x}, {.upstream = upstream, .retain_graph = true})[0];
}

}  // namespace

TEST_CASE("softmax and softmin are stable, with gradients within 8 ULP of the largest term") {
  for_each_row([](T x, T upstream) {
    const Row g = row_of(upstream);
    for (const int sign : {1, -1}) {
      const Row logs = log_softmax(row_of(sign * x));
      const Row s = each(g.size(), [&](auto i) { return std::exp(logs[i]); });
      const Row weighted = each(g.size(), [&](auto i) { return sign * g[i] * s[i]; });
      const Real mean = sum(weighted);
      for (T y : along_both_dims(sign == 1 ? F::softmax : F::softmin, x)) {
        CHECK(row_error(y, s, Row(s.size())) <= 4);
        CHECK(row_error(gradient(y, x, upstream), weighted,
                        each(s.size(), [&](auto i) { return s[i] * mean; })) <= 8);
      }
    }
  });
}

TEST_CASE("log_softmax is stable, with a gradient within 8 ULP of the largest term") {
  for_each_row([](T x, T upstream) {
    const Row g = row_of(upstream);
    const Row logs = log_softmax(row_of(x));
    const Real total = sum(g);
    for (T y : along_both_dims(F::log_softmax, x)) {
      const Row got = row_of(y);
      const Row errors =
          each(g.size(), [&](auto i) { return ulps(got[i], logs[i], 1 - logs[i], x.dtype()); });
      CHECK(*std::max_element(errors.begin(), errors.end()) <= 4);
      CHECK(row_error(gradient(y, x, upstream), g,
                      each(g.size(), [&](auto i) { return std::exp(logs[i]) * total; })) <= 8);
    }
  });
}

TEST_CASE("cross_entropy is stable, with a gradient within 8 ULP of the largest term") {
  for_each_row([](T x, T upstream) {
    const Row logs = log_softmax(row_of(x));
    const Row s = each(logs.size(), [&](auto i) { return std::exp(logs[i]); });
    for (T label : {x.argmax(0), (-x).argmax(0)}) {
      const auto at = static_cast<std::size_t>(label.item());
      const Tensor loss = F::cross_entropy(x.unsqueeze(0), label.unsqueeze(0));
      CHECK(ulps(loss.item(), -logs[at], 1 - logs[at], x.dtype()) <= 4);
      CHECK(row_error(gradient(loss, x, {}), s, each(s.size(), [&](auto i) { return i == at; })) <=
            8);
    }
    const Tensor target = F::softmax(upstream, 0);
    const Row t = row_of(target);
    const Real total = sum(t);
    CHECK(row_error(gradient(F::cross_entropy(x, target), x, {}),
                    each(s.size(), [&](auto i) { return s[i] * total; }), t) <= 8);
  });
}

TEST_CASE("glu is stable, with a gradient within 8 ULP of the largest term") {
  for_each_row([](T gate, T upstream) {
    const Tensor value = tg::randn(gate.shape(), gate.dtype()).requires_grad_();
    const Row a = row_of(value);
    const Row b = row_of(gate);
    const Row g = row_of(upstream);
    const Row zeros(a.size());
    const Tensor y = F::glu(tg::cat({value, gate}));
    CHECK(row_error(y, each(a.size(), [&](auto i) { return a[i] * sigmoid(b[i]); }), zeros) <= 8);
    CHECK(row_error(gradient(y, value, upstream),
                    each(a.size(), [&](auto i) { return g[i] * sigmoid(b[i]); }), zeros) <= 8);
    CHECK(row_error(
              gradient(y, gate, upstream),
              each(a.size(), [&](auto i) { return g[i] * a[i] * sigmoid(b[i]) * sigmoid(-b[i]); }),
              zeros) <= 8);
  });
}

TEST_CASE("binary cross-entropies are stable, with gradients within 8 ULP of the largest term") {
  for_each_row([](T logits, T upstream) {
    const Row x = row_of(logits);
    const Row g = row_of(upstream);
    const std::size_t n = x.size();
    const Tensor probabilities =
        tg::clamp(F::sigmoid(logits), 1e-11, 1 - 1e-7).detach().requires_grad_();
    const Row p = row_of(probabilities);
    for (T target : {upstream > 0, F::sigmoid(upstream)}) {
      const Row t = row_of(target);
      const Tensor y = F::binary_cross_entropy_with_logits(logits, target, none);
      CHECK(
          row_error(
              y,
              each(n, [&](auto i) { return t[i] * softplus(-x[i]) + (1 - t[i]) * softplus(x[i]); }),
              Row(n)) <= 8);
      CHECK(row_error(gradient(y, logits, upstream),
                      each(n, [&](auto i) { return g[i] * (1 - t[i]) * sigmoid(x[i]); }),
                      each(n, [&](auto i) { return g[i] * t[i] * sigmoid(-x[i]); })) <= 8);

      const Tensor z = F::binary_cross_entropy(probabilities, target, none);
      CHECK(row_error(z,
                      each(n,
                           [&](auto i) {
                             return -t[i] * std::log(p[i]) - (1 - t[i]) * std::log1p(-p[i]);
                           }),
                      Row(n)) <= 8);
      CHECK(row_error(gradient(z, probabilities, upstream),
                      each(n, [&](auto i) { return g[i] * (1 - t[i]) / (1 - p[i]); }),
                      each(n, [&](auto i) { return g[i] * t[i] / p[i]; })) <= 8);
    }
  });
}

TEST_CASE("the distance losses overflow only where their mean does") {
  using Loss = std::function<Tensor(T, T)>;
  for_each_row([](T x, T) {
    const Tensor target = (0.25 * x).detach();
    const Row p = row_of(x);
    const Row t = row_of(target);
    const std::size_t n = p.size();
    const auto check = [&](const char* name, const Loss& f, const reference::Unary& term,
                           const reference::Unary& slope) {
      INFO(name);
      const Real mean = sum(each(n, [&](auto i) { return term(p[i] - t[i]); })) / n;
      if (mean > largest_number(x.dtype())) return;
      const Tensor loss = f(x, target);
      CHECK(ulps(loss.item(), mean, mean, x.dtype()) <= 8);
      CHECK(row_error(gradient(loss, x, {}),
                      each(n, [&](auto i) { return slope(p[i] - t[i]) / n; }), Row(n)) <= 8);
    };
    check(
        "mse", [](T a, T b) { return F::mse_loss(a, b); }, [](Real d) { return d * d; },
        [](Real d) { return 2 * d; });
    check(
        "l1", [](T a, T b) { return F::l1_loss(a, b); }, fabsl,
        [](Real d) { return (d > 0) - (d < 0); });
    check(
        "huber", [](T a, T b) { return F::huber_loss(a, b); },
        [](Real d) { return std::abs(d) < 1 ? d * d / 2 : std::abs(d) - 0.5L; },
        [](Real d) { return std::clamp<Real>(d, -1, 1); });
  });
}

TEST_CASE("a mean loss is finite though one difference or term is not") {
  const Tensor far = tg::tensor({3e38, 0, 0, 0});
  CHECK_THAT(F::l1_loss(far, -far).item(), WithinRel(1.5e38, 1e-6));
  CHECK_THAT(F::huber_loss(far, -far).item(), WithinRel(1.5e38, 1e-6));
  CHECK_THAT(F::mse_loss(far * 1e-19, 0 * far).item(), WithinRel(2.25e38, 1e-6));
  CHECK(std::isinf(F::mse_loss(far, -far).item()));
}
