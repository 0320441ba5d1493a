// Probes a backward rule: single rows, its own rounding, and its linearity in the upstream.
#include <tapegrad/autograd/gradcheck/rule.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace tapegrad::checker {
namespace {

constexpr std::size_t cache_limit = std::size_t{1} << 24;  // doubles

Vector combination(double a, const Vector& u, double b, const Vector& v) {
  Vector result(u.size());
  for (std::size_t i = 0; i < u.size(); ++i) result[i] = a * u[i] + b * v[i];
  return result;
}

}  // namespace

double random_weight(std::size_t key, std::size_t stream) {
  // SplitMix64's mixing steps. The checker draws nothing from the user's generator.
  std::uint64_t bits = (key * 8 + stream + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  const double size = 0.5 + static_cast<double>(bits >> 44) * 0x1p-21;
  return (bits >> 43) % 2 == 0 ? size : -size;
}

Rule::Rule(const Problem& problem, const Vector& y) : problem_(problem), weights_(y.size()) {
  for (std::size_t j = 0; j < y.size(); ++j) {
    weights_[j] = std::isfinite(y[j]) ? random_weight(j, 0) : 0;
  }
}

Vector Rule::upstream_for(Range outputs) const {
  Vector upstream(weights_.size());
  for (std::size_t j = outputs.begin; j < outputs.end; ++j) upstream[j] = weights_[j];
  return upstream;
}

const Vector& Rule::gradient(Range outputs) {
  const std::pair key(outputs.begin, outputs.end);
  if (const auto known = gradients_.find(key); known != gradients_.end()) return known->second;
  if (gradients_.size() * problem_.x.size() > cache_limit) gradients_.clear();
  ++calls;
  return gradients_[key] = problem_.backward(problem_.x, upstream_for(outputs));
}

// Scaling the upstream scales a linear rule's result, and changes only how it rounds.
Vector Rule::scatter(const Vector& upstream, double nudge) const {
  const Vector gradient = problem_.backward(problem_.x, upstream);
  Vector scatter(gradient.size());
  for (std::size_t trial = 0; trial < 16; ++trial) {
    const double scale = 1 + nudge * random_weight(trial, 1);
    const Vector nudged = problem_.backward(problem_.x, combination(scale, upstream, 0, upstream));
    for (std::size_t i = 0; i < scatter.size(); ++i) {
      scatter[i] = std::max(scatter[i], std::abs(nudged[i] / scale - gradient[i]));
    }
  }
  return scatter;
}

double Rule::rounding(std::size_t output, std::size_t input, double step) {
  const Vector upstream = upstream_for({output, output + 1});
  if (scatters_.size() * problem_.x.size() > cache_limit) scatters_.clear();
  if (!scatters_.contains(output)) scatters_[output] = scatter(upstream, 0.5);
  double rounding = scatters_[output][input];

  // A tiny result may have underflowed on its way. With a huge upstream it would not.
  const double usual = gradient({output, output + 1})[input];
  const double tiny = std::sqrt(problem_.precision.smallest);
  for (const double huge : {1 / tiny, 1e-8 / tiny / tiny}) {
    if (std::abs(usual) > tiny) break;
    const double lifted =
        problem_.backward(problem_.x, combination(huge, upstream, 0, upstream))[input];
    if (std::isfinite(lifted)) rounding = std::max(rounding, std::abs(lifted / huge - usual));
  }

  // Rounding that comes before the upstream is applied shows as roughness in x. The point itself is
  // left out, or a rule that is wrong only there would excuse itself.
  const double spacing = std::min(1e-5 * step, 1e-4 * std::abs(problem_.x[input]));
  std::array<double, 10> nearby{};
  Vector x = problem_.x;
  for (std::size_t k = 0; k < nearby.size() && spacing > 0; ++k) {
    x[input] = problem_.x[input] + static_cast<double>(k + 1) * spacing;
    nearby[k] = problem_.backward(x, upstream)[input];
    if (k < 3) continue;
    const double third = nearby[k] - 3 * nearby[k - 1] + 3 * nearby[k - 2] - nearby[k - 3];
    rounding = std::max(rounding, std::abs(third) / 2);
  }
  return 4 * rounding / std::abs(weight(output));
}

std::optional<GradcheckReport> Rule::find_nonlinearity() const {
  const Vector& u = weights_;
  Vector v = u;
  for (std::size_t j = 0; j < v.size(); ++j) v[j] *= 3 * random_weight(j, 2);
  const Vector of_u = problem_.backward(problem_.x, u);
  const Vector of_v = problem_.backward(problem_.x, v);
  double largest = 0;
  for (const double value : of_u) largest = std::max(largest, std::abs(value));

  // rule(a u + b v) must be a rule(u) + b rule(v): for a change of sign, far-off scales, and a sum.
  for (const auto& [a, b] : {std::pair(-1.0, 0.0), {0x1p20, 0.0}, {0x1p-20, 0.0}, {1.0, 1.0}}) {
    const Vector mixed = combination(a, u, b, v);
    const Vector actual = problem_.backward(problem_.x, mixed);
    const Vector expected = combination(a, of_u, b, of_v);
    Vector rounding;  // measured at the first suspicion
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const double error = std::abs(actual[i] - expected[i]);
      double bound = problem_.precision.tight * (std::abs(a) * largest + std::abs(expected[i])) +
                     std::max(a, 1.0) * problem_.precision.smallest;
      if (!std::isfinite(error) || error <= bound) continue;
      if (rounding.empty()) {
        // Until the rule is known to scale, a large nudge would count its curve as rounding.
        const double nudge = b == 0 ? 1e-3 : 0.5;
        rounding = combination(std::abs(a), scatter(u, nudge), b, scatter(v, nudge));
        rounding = combination(8, rounding, 8, scatter(mixed, nudge));
      }
      bound += rounding[i];
      if (error <= bound) continue;
      const Part& part = part_at(problem_.inputs, i);
      return GradcheckReport{
          .verdict = Verdict::fail,
          .reason = "the rule is not linear in the upstream gradient",
          .entry =
              GradcheckEntry{part.name, part.index_of(i), "", {}, actual[i], expected[i], bound},
          .likely_mistake = actual[i] == of_u[i] && of_v[i] == of_u[i]
                                ? "upstream ignored; multiply the slope by the upstream gradient"
                                : ""};
    }
  }
  return std::nullopt;
}

}  // namespace tapegrad::checker
