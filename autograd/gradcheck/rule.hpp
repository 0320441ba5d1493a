// The backward rule's side of the comparison: what it claims, and how much it rounds.
#pragma once

#include <tapegrad/autograd/gradcheck/problem.hpp>

#include <map>

namespace tapegrad::checker {

/// A fixed pseudo-random number for each key: either sign, between 1/2 and 1, exact in float32.
double random_weight(std::size_t key, std::size_t stream);

/// Calls the backward rule, always with signed, non-unit upstream gradients.
class Rule {
 public:
  /// `y` is the forward's value. Outputs that are not finite get no upstream gradient.
  Rule(const Problem& problem, const Vector& y);

  /// The upstream gradient of one output.
  [[nodiscard]] double weight(std::size_t output) const { return weights_[output]; }
  /// The gradient of the weighted sum of these outputs. Valid until the next call.
  const Vector& gradient(Range outputs);
  /// One entry of the Jacobian.
  double claim(std::size_t output, std::size_t input) {
    return gradient({output, output + 1})[input] / weight(output) + 0.0;  // never -0
  }
  /// The rounding error of that entry, seen by nudging the upstream, and the input by up to `step`.
  double rounding(std::size_t output, std::size_t input, double step);

  /// A failure, if the rule is not linear in the upstream gradient.
  [[nodiscard]] std::optional<GradcheckReport> find_nonlinearity() const;

  /// How many times `gradient` has run the rule.
  std::size_t calls = 0;

 private:
  [[nodiscard]] Vector upstream_for(Range outputs) const;
  [[nodiscard]] Vector scatter(const Vector& upstream, double nudge) const;

  const Problem& problem_;
  Vector weights_;
  std::map<std::pair<std::size_t, std::size_t>, Vector> gradients_;
  std::map<std::size_t, Vector> scatters_;
};

}  // namespace tapegrad::checker
