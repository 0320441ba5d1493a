// Three problems small enough to draw, and the loop that trains a model on one.
#pragma once

#include <tapegrad/tapegrad.hpp>

#include <cstdint>
#include <vector>

namespace tapegrad::lab {

/// Rows of inputs and a column of targets.
struct Problem {
  Tensor x;
  Tensor y;
  bool yes_or_no;  ///< Whether each target is 0 or 1, and the model's output a logit.

  /// Binary cross-entropy for yes or no, and otherwise the mean squared error.
  [[nodiscard]] Tensor loss(const nn::Module& model) const;
  /// The share of rows that a yes-or-no model gets right.
  [[nodiscard]] double accuracy(const nn::Module& model) const;
};

/// The four rows of exclusive or.
[[nodiscard]] Problem exclusive_or();
/// Random points in the square from -1 to 1. About half are inside a circle, and have target 1.
[[nodiscard]] Problem circle(std::int64_t count);
/// Evenly spaced points from -2 to 2 on a wavy curve.
[[nodiscard]] Problem wave(std::int64_t count);
/// The same curve at the inputs `x`.
[[nodiscard]] Problem wave_at(const Tensor& x);

/// Takes `steps` steps on all the rows at once, and returns the loss before each.
std::vector<double> train(const nn::Module& model, optim::Optimizer& optimizer,
                          const Problem& problem, int steps);

}  // namespace tapegrad::lab
