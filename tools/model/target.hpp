// The column to predict, and what the network's outputs mean.
#pragma once

#include <tapegrad/autograd/tensor.hpp>
#include <tapegrad/tools/model/input.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tapegrad::tools {

/// For classes the outputs are logits. For an amount, the one output is the scaled amount, or its
/// logarithm if the amounts are never negative and a few are very large, as prices and claims are.
struct Target {
  std::string name{};
  std::vector<std::string> labels{};  ///< The classes; none for regression.
  Scaling scaling{};
  std::optional<double> log_limit{};  ///< Set if the output is a logarithm: the most that counts.

  /// Whether the task is classification.
  bool is_categorical() const { return !labels.empty(); }
  /// How many outputs the network has.
  std::int64_t width() const { return is_categorical() ? std::ssize(labels) : 1; }
  /// The probabilities of the classes, or the scaled amounts, in float64.
  Tensor decode(const Tensor& outputs) const;
  /// What training minimises: cross-entropy, mean squared error, or Poisson deviance.
  Tensor loss(const Tensor& outputs, const Tensor& targets) const;
};

/// The classes of `column`, or its scaling over `rows`. Throws if there is nothing to learn.
Target fit_target(const Column& column, Rows rows);

}  // namespace tapegrad::tools
