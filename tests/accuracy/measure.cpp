// Draws inputs, and scores the library's results on them.
#include "measure.hpp"

#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/engine.hpp>

#include <cmath>
#include <limits>
#include <map>
#include <random>

namespace accuracy {
namespace {

namespace tg = tapegrad;

template <class T>
double ulp_error_as(double got, Quad truth, double floor) {
  using Limits = std::numeric_limits<T>;
  const auto nearest = static_cast<T>(truth);
  if (std::isnan(nearest)) return std::isnan(got) ? 0 : INFINITY;
  if (std::isinf(nearest) || !std::isfinite(got)) return got == nearest ? 0 : INFINITY;

  const Quad error = got > truth ? got - truth : truth - got;
  const Quad size = std::max<Quad>(truth < 0 ? -truth : truth, floor);
  if (size < Limits::min() && error <= Limits::min()) return 0;
  const Quad normal = std::max<Quad>(size, Limits::min());
  int exponent = std::ilogb(static_cast<double>(normal));
  if (normal < std::ldexp(1.0, exponent)) --exponent;  // The cast had rounded up.
  return static_cast<double>(error / std::ldexp(1.0, exponent - Limits::digits + 1));
}

// The slope of x^y is y x^(y - 1), and makes no promise once that power leaves the normal numbers.
bool is_extreme(Quad power, DType dtype) {
  const auto nearest = static_cast<double>(power);
  return dtype == tg::float32 ? !std::isnormal(static_cast<float>(power)) : !std::isnormal(nearest);
}

template <class T>
std::vector<double> inputs(const Case& which, int count, std::uint64_t seed) {
  using Limits = std::numeric_limits<T>;
  std::vector<double> xs;
  const auto add = [&](double x) {
    const auto rounded = static_cast<T>(x);
    if (std::isfinite(rounded)) xs.push_back(rounded);
  };

  // The length that plays the part of 1, and the places where a formula may change.
  const std::vector<double>& p = which.parameters;
  double unit = which.name == "celu" ? p[0] : 1;
  std::vector<double> edges = {0, 1, 3, 6, Limits::min(), Limits::max()};
  edges.insert(edges.end(), p.begin(), p.end());
  if (which.name == "selu") edges.push_back(Limits::max() / 1.0507009873554805);  // It overflows.
  if (which.name == "softplus") {
    unit = std::min<double>(1 / std::abs(p[0]), Limits::max());
    edges.push_back(p[1] / p[0]);
  }
  for (const double edge : edges) {
    for (const T x : {static_cast<T>(edge), static_cast<T>(-edge)}) {
      for (const T towards : {-Limits::max(), x, Limits::max()}) add(std::nextafter(x, towards));
    }
  }

  std::mt19937_64 engine(seed);
  const auto uniform = [&](double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine() >> 11), -53);
  };
  const auto any_size = [&](double low, double high) {
    return std::ldexp(uniform(-1, 1), static_cast<int>(uniform(low, high)));
  };
  const double underflow = Limits::max_exponent * 0.75;  // exp(-x) is 0 just before this
  for (int i = 0; i < count; i += 8) {
    for (const double reach : {0.5, 2.0, 8.0, std::sqrt(2 * underflow), 2 * underflow}) {
      add(unit * (reach * any_size(0, 1) * uniform(0.9, 1.1)));
    }
    add(unit * any_size(-12, 11));
    add(unit * any_size(-Limits::digits - 8, 22));
    add(any_size(Limits::min_exponent - Limits::digits, Limits::max_exponent + 1));
  }
  return xs;
}

}  // namespace

double slope_floor(const Case& which, double x) {
  static const std::map<std::string, std::pair<double, double>> roots = {
      {"gelu", {-1.25, -0.25}},
      {"gelu_tanh", {-1.25, -0.25}},
      {"silu", {-2, -0.5}},
      {"mish", {-2, -0.5}},
      {"hardswish", {-2.25, -0.75}}};
  const auto root = roots.find(which.name);
  return root != roots.end() && root->second.first <= x && x <= root->second.second ? 0.25 : 0;
}

double ulp_error(double got, Quad truth, double floor, DType dtype) {
  return (dtype == tg::float32 ? ulp_error_as<float> : ulp_error_as<double>)(got, truth, floor);
}

Sample::Sample(const Case& unrounded, DType type, int count, std::uint64_t seed)
    : which(rounded_to(type, unrounded)),
      dtype(type),
      xs((type == tg::float32 ? inputs<float> : inputs<double>)(which, count, seed)) {
  const auto truth = reference<Quad>(which);
  for (const double x : xs) truths.push_back(truth(x));
}

Errors Sample::errors(bool create_graph) const {
  const Tensor x = tg::from_vector(xs, {-1}, dtype).requires_grad_();
  const Tensor y = subject(which)(x);
  const Tensor dy = tg::grad(y, {x}, {.upstream = ones_like(x), .create_graph = create_graph})[0];
  const std::vector<double> values = y.to_vector();
  const std::vector<double> slopes = dy.to_vector();

  Errors worst;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    worst.value.note(ulp_error(values[i], truths[i].value, 0, dtype), xs[i]);
    if (std::isnan(values[i])) continue;  // Outside the domain, there is no slope to judge.
    if (which.name == "pow" && is_extreme(truths[i].slope / which.parameters[0], dtype)) continue;
    worst.slope.note(ulp_error(slopes[i], truths[i].slope, slope_floor(which, xs[i]), dtype),
                     xs[i]);
  }
  return worst;
}

}  // namespace accuracy
