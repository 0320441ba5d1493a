// The layers' functions that are more than a formula of one element. See also activations.hpp and
// losses.hpp.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

namespace tapegrad::nn::functional {

/// x W^T + b, for x of shape [..., in], a weight of [out, in] and an optional bias of [out].
[[nodiscard]] Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias = {});

/// exp(x) / sum(exp(x)) along a dim.
[[nodiscard]] Tensor softmax(const Tensor& x, Integer dim);
/// log(softmax(x)) along a dim, without forming the softmax.
[[nodiscard]] Tensor log_softmax(const Tensor& x, Integer dim);
/// softmax(-x) along a dim.
[[nodiscard]] Tensor softmin(const Tensor& x, Integer dim);

/// a * sigmoid(b), where a and b are the two halves of a dim.
[[nodiscard]] Tensor glu(const Tensor& x, Integer dim = -1);

/// x where it is positive, and weight * x elsewhere: one weight, or one for each channel (dim 1).
[[nodiscard]] Tensor prelu(const Tensor& x, const Tensor& weight);

/// A leaky ReLU with each slope drawn from [lower, upper] in training, and the midpoint otherwise.
[[nodiscard]] Tensor rrelu(const Tensor& x, double lower = 1.0 / 8, double upper = 1.0 / 3,
                           Flag training = false);

/// In training, zeroes each element with probability p and divides the others by 1 - p.
[[nodiscard]] Tensor dropout(const Tensor& x, double p = 0.5, Flag training = true);
/// Dropout for SELU networks: it keeps a mean of 0 and a variance of 1.
[[nodiscard]] Tensor alpha_dropout(const Tensor& x, double p = 0.5, Flag training = false);

// `training` in the place of a number would be read as 0 or 1, so these do not compile.
Tensor rrelu(const Tensor& x, std::same_as<bool> auto training) = delete;
Tensor rrelu(const Tensor& x, double lower, std::same_as<bool> auto training) = delete;
Tensor dropout(const Tensor& x, std::same_as<bool> auto training) = delete;
Tensor alpha_dropout(const Tensor& x, std::same_as<bool> auto training) = delete;

// The parameter checks of rrelu and of both dropouts, which their modules make when constructed.
void check_rrelu_bounds(double lower, double upper);
void check_probability(const char* op, double p);

}  // namespace tapegrad::nn::functional
