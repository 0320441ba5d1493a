// Modules that drop random elements in training, and do nothing in evaluation.
#pragma once

#include <tapegrad/nn/module.hpp>

#include <string>

namespace tapegrad::nn {

/// Zeroes each element with probability p, and scales the rest by 1 / (1 - p).
class Dropout : public Module {
 public:
  explicit Dropout(double p = 0.5);
  [[nodiscard]] Tensor forward(const Tensor& x) const override;
  [[nodiscard]] std::string describe() const override { return spell_call("Dropout", {p_}); }

 private:
  double p_;
};

/// Dropout for SELU networks: it keeps mean 0 and variance 1.
class AlphaDropout : public Module {
 public:
  explicit AlphaDropout(double p = 0.5);
  [[nodiscard]] Tensor forward(const Tensor& x) const override;
  [[nodiscard]] std::string describe() const override { return spell_call("AlphaDropout", {p_}); }

 private:
  double p_;
};

}  // namespace tapegrad::nn
