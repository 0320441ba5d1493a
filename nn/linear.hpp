// Linear: the fully connected layer.
#pragma once

#include <tapegrad/nn/module.hpp>

#include <string>

namespace tapegrad::nn {

/// y = x weight^T + bias. Both start uniform within 1 / sqrt(in), as in PyTorch.
class Linear : public Module {
 public:
  Linear(Integer in, Integer out, Flag bias = true);

  /// Of shape [out, in]. To set it, call `weight.copy_(values)` under NoGrad.
  Tensor weight;
  /// Of shape [out], or undefined in a layer without bias.
  Tensor bias;

  [[nodiscard]] Tensor forward(const Tensor& x) const override;
  [[nodiscard]] std::string describe() const override;

 private:
  Tensor registered_weight_;
  Tensor registered_bias_;
};

}  // namespace tapegrad::nn
