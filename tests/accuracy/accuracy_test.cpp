// A quick seeded sample of what `./dev accuracy` measures, and the second derivatives.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/engine.hpp>

#include <cmath>

#include "measure.hpp"
#include "support/catch.hpp"

namespace tg = tapegrad;
using namespace accuracy;

namespace {

void check_bounds(const std::vector<Case>& cases, DType dtype, int count) {
  for (const Case& which : cases) {
    const Sample sample(which, dtype, count, 7);
    for (const bool create_graph : {false, true}) {
      const auto [value, slope] = sample.errors(create_graph);
      CAPTURE(label(which), dtype, create_graph, value.x, slope.x);
      CHECK(value.error <= value_bound);
      CHECK(slope.error <= slope_bound);
    }
  }
}

Tensor derivative(const Tensor& y, const Tensor& x) {
  return tg::grad(y.sum(), {x}, {.create_graph = true})[0];
}

bool is_near_kink(const Case& which, double x) {
  std::vector<double> kinks = which.parameters;
  kinks.push_back(3);
  if (which.name == "softplus") kinks.push_back(kinks[1] / kinks[0]);
  return x == 0 || std::any_of(kinks.begin(), kinks.end(), [x](double kink) {
           return std::abs(std::abs(x) - std::abs(kink)) <= 1e-15 * std::abs(x);
         });
}

}  // namespace

TEST_CASE("the error is counted in the last place of the truth") {
  CHECK(ulp_error(1 + 0x1p-22, 1, 0, tg::float32) == 2);
  CHECK(ulp_error(1, 1 - Quad(0x1p-54), 0, tg::float64) == 0.5);
  CHECK(ulp_error(0x1p-25, 0, 0.25, tg::float32) == 1);
  CHECK(ulp_error(0, 1e-39, 0, tg::float32) == 0);
  CHECK(ulp_error(INFINITY, 1e39, 0, tg::float32) == 0);
  CHECK(std::isinf(ulp_error(INFINITY, 3e38, 0, tg::float32)));
  CHECK(std::isinf(ulp_error(NAN, 1, 0, tg::float64)));
}

TEST_CASE("activations are within 4 ULP, and their slopes within 8") {
  check_bounds(activation_cases(), GENERATE(tg::float32, tg::float64), 2000);
}

TEST_CASE("the bounds hold at any valid parameter") {
  const DType dtype = GENERATE(tg::float32, tg::float64);
  check_bounds(odd_parameter_cases(dtype), dtype, 400);
}

TEST_CASE("the elementary functions meet the same bounds") {
  check_bounds(elementary_cases(), GENERATE(tg::float32, tg::float64), 1000);
}

TEST_CASE("float64 second derivatives are within 1e-10, relatively") {
  std::vector<Case> cases = activation_cases();
  for (const double p : {0.7, -1.9, 13.0}) {
    cases.insert(cases.end(), {{"elu", {p}}, {"celu", {p}}, {"softplus", {p, 20}}});
  }
  for (const Case& which : cases) {
    const Sample sample(which, tg::float64, 1500, 8);
    const Tensor x = tg::from_vector(sample.xs).requires_grad_();
    const std::vector<double> got = derivative(derivative(subject(which)(x), x), x).to_vector();

    Worst share_of_bound;
    for (std::size_t i = 0; i < got.size(); ++i) {
      const double size = std::abs(sample.xs[i]);
      if (size > 50 || is_near_kink(which, sample.xs[i])) continue;
      const auto truth = static_cast<double>(sample.truths[i].curvature);
      const double bound = 1e-10 * std::max(std::abs(truth), DBL_MIN) + (size <= 4 ? 1e-15 : 0);
      const double share = std::abs(got[i] - truth) / bound;
      share_of_bound.note(std::isnan(share) ? INFINITY : share, sample.xs[i]);
    }
    CAPTURE(label(which), share_of_bound.x);
    CHECK(share_of_bound.error <= 1);
  }
}
