// Least-squares fits on a window of the ladder. Every window has the same shape, so its orthonormal
// polynomials are computed once, and a fit is a few dot products.
#include <tapegrad/autograd/gradcheck/line.hpp>

#include <algorithm>
#include <utility>

namespace tapegrad::checker {
namespace {

constexpr int max_nodes = 2 * Fit::window + 1;
using Samples =
    std::array<double, max_nodes>;  // the centre, then one side, then the other or zeros

double dot(const Samples& a, const Samples& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

struct Polynomial {
  Samples values;  // at the nodes
  double at_zero;
  double slope_at_zero;

  void add(double factor, const Polynomial& other) {
    for (int i = 0; i < max_nodes; ++i) values[i] += factor * other.values[i];
    at_zero += factor * other.at_zero;
    slope_at_zero += factor * other.slope_at_zero;
  }
};

// Orthonormal polynomials on the nodes 0, 1, 1/ratio, 1/ratio^2, ..., and their mirror images.
struct Basis {
  std::vector<Polynomial> polynomials;
  int degree;       // those up to this one make the fit; the rest measure what it leaves
  double gain = 0;  // the noise in the slope, for unit noise in each sample

  Basis(int sides, int fit_degree) : degree(fit_degree) {
    const int count = sides * Fit::window + 1;
    Samples nodes{};
    for (int i = 1; i < count; ++i) {
      nodes[i] = i <= Fit::window ? std::pow(Ladder::ratio, 1 - i) : -nodes[i - Fit::window];
    }
    Polynomial next{.values = {}, .at_zero = 1, .slope_at_zero = 0};
    std::fill_n(next.values.begin(), count, 1.0);
    for (int k = 0; k < count; ++k) {
      for (int pass = 0; pass < 2; ++pass) {  // Gram-Schmidt is accurate when done twice
        for (const Polynomial& p : polynomials) next.add(-dot(next.values, p.values), p);
      }
      Polynomial unit{};
      unit.add(1 / std::sqrt(dot(next.values, next.values)), next);
      polynomials.push_back(unit);
      if (k <= degree) gain = std::hypot(gain, unit.slope_at_zero);
      next = {.values = {}, .at_zero = 0, .slope_at_zero = unit.at_zero};  // t times the last one
      for (int i = 0; i < count; ++i) next.values[i] = nodes[i] * unit.values[i];
    }
  }
};

const Basis& basis_for(Side side) {
  static const Basis one_sided(1, 4);
  static const Basis two_sided(2, 7);
  return side == Side::both ? two_sided : one_sided;
}

}  // namespace

Ladder::Ladder(double position, double unit, const Precision& precision) : position(position) {
  const double scale = position > 0 ? position : unit;
  const double ulp = precision.epsilon * (position > 0 ? position : precision.epsilon * unit);
  const double last = 2 * std::max(position, 1.0);
  steps = {std::max(4 * ulp, precision.smallest)};
  const auto extend_to = [&](double limit) {
    while (steps.back() * ratio < limit) steps.push_back(steps.back() * ratio);
    return static_cast<int>(steps.size()) - 1;
  };
  middle = extend_to(scale / 20);
  top = extend_to(last);
  extend_to(last / precision.epsilon * 1e3);
}

Line::Line(std::function<double(double)> change, double magnitude, const Ladder& ladder,
           const Precision& precision)
    : change(std::move(change)), magnitude(magnitude), ladder(ladder), precision(precision) {}

double Line::at(Side side, int rung) {
  if (samples_.empty()) samples_.resize(ladder.steps.size());
  std::optional<double>& sample = samples_[rung][side == Side::left ? 0 : 1];
  if (!sample) sample = change(step(side, rung));
  return *sample;
}

double Line::rounding(double size, double slope) const {
  const double epsilon = precision.epsilon;
  return epsilon * magnitude + epsilon * size + epsilon * ladder.position * std::abs(slope) +
         epsilon * precision.smallest;
}

Fit Line::fit(Side side, int rung, double noise) {
  const Side first = side == Side::both ? Side::right : side;
  Samples samples{};
  for (int i = 0; i < Fit::window; ++i) {
    samples[1 + i] = at(first, rung - i);
    if (side == Side::both) samples[1 + Fit::window + i] = at(Side::left, rung - i);
  }
  double size = 0;
  for (const double sample : samples) size = std::max(size, std::abs(sample));

  const Basis& basis = basis_for(side);
  const double width = step(first, rung);
  Fit fit{.rung = rung, .flat = size == 0};
  double last_term = 0;
  for (int k = 1; k < std::ssize(basis.polynomials); ++k) {
    const double coefficient = dot(samples, basis.polynomials[k].values);
    if (k <= basis.degree) {
      last_term = coefficient / width * basis.polynomials[k].slope_at_zero;
      fit.slope += last_term;
    } else {
      fit.residual = std::max(fit.residual, std::abs(coefficient));
    }
  }
  fit.rounding = rounding(size, fit.slope);
  noise = std::max({noise, fit.residual, fit.rounding});
  // The noise carried through the fit, the change from the degree below, and the rule's last bits.
  fit.bound = noise / std::abs(width) * 6 * basis.gain + 2 * std::abs(last_term) +
              1e-11 * std::abs(fit.slope) + precision.smallest;
  return fit;
}

}  // namespace tapegrad::checker
