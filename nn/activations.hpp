// The activations that are a formula of one element. Each formula is in tensor/formulas/.
#pragma once

#include <tapegrad/autograd/pointwise.hpp>

namespace tapegrad::nn::functional {

/// max(x, 0).
[[nodiscard]] Tensor relu(const Tensor& x);
/// x held between 0 and 6.
[[nodiscard]] Tensor relu6(const Tensor& x);
/// x if x > 0, else negative_slope * x.
[[nodiscard]] Tensor leaky_relu(const Tensor& x, double negative_slope = 0.01);
/// x if x > 0, else alpha (exp(x) - 1).
[[nodiscard]] Tensor elu(const Tensor& x, double alpha = 1);
/// 1.0507 elu(x, 1.6733), which keeps a layer's mean at 0 and its variance at 1.
[[nodiscard]] Tensor selu(const Tensor& x);
/// x if x > 0, else alpha (exp(x / alpha) - 1).
[[nodiscard]] Tensor celu(const Tensor& x, double alpha = 1);
/// x Phi(x), where Phi is the normal distribution function.
[[nodiscard]] Tensor gelu(const Tensor& x);
/// GELU's approximation, x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))) / 2.
[[nodiscard]] Tensor gelu_tanh(const Tensor& x);
/// x sigmoid(x), also called swish.
[[nodiscard]] Tensor silu(const Tensor& x);
/// x tanh(log(1 + exp(x))).
[[nodiscard]] Tensor mish(const Tensor& x);
/// 1 / (1 + exp(-x)).
[[nodiscard]] Tensor sigmoid(const Tensor& x);
/// log(sigmoid(x)).
[[nodiscard]] Tensor log_sigmoid(const Tensor& x);
/// The hyperbolic tangent.
using tapegrad::tanh;
/// log(1 + exp(beta x)) / beta, or x where beta x > threshold.
[[nodiscard]] Tensor softplus(const Tensor& x, double beta = 1, double threshold = 20);
/// x / (1 + |x|).
[[nodiscard]] Tensor softsign(const Tensor& x);
/// x held between min and max.
[[nodiscard]] Tensor hardtanh(const Tensor& x, double min = -1, double max = 1);
/// relu6(x + 3) / 6.
[[nodiscard]] Tensor hardsigmoid(const Tensor& x);
/// x hardsigmoid(x).
[[nodiscard]] Tensor hardswish(const Tensor& x);
/// x if x > threshold, else value.
[[nodiscard]] Tensor threshold(const Tensor& x, double threshold, double value);
/// x if |x| > lambda, else 0.
[[nodiscard]] Tensor hardshrink(const Tensor& x, double lambda = 0.5);
/// x moved towards 0 by lambda, and no further than 0.
[[nodiscard]] Tensor softshrink(const Tensor& x, double lambda = 0.5);
/// x - tanh(x).
[[nodiscard]] Tensor tanhshrink(const Tensor& x);

}  // namespace tapegrad::nn::functional
