// Initialisers: random weights whose scale lets a signal pass through many layers.
// Each fills a weight of shape [fan_out, fan_in] in place, and records nothing.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

#include <numbers>
#include <string>

namespace tapegrad::nn::init {

/// The factor on the weights that makes up for what an activation takes from the signal.
[[nodiscard]] double calculate_gain(const std::string& activation);
/// The same for "leaky_relu" or "prelu" with that slope: sqrt(2 / (1 + slope^2)).
[[nodiscard]] double calculate_gain(const std::string& activation, double negative_slope);

/// Uniform between `low` and `high`.
void uniform_(const Tensor& x, double low = 0, double high = 1);
/// Normal with that mean and standard deviation.
void normal_(const Tensor& x, double mean = 0, double deviation = 1);
/// Every element `value`.
void constant_(const Tensor& x, double value);
/// Every element 0.
void zeros_(const Tensor& x);

/// He (Kaiming): normal, with variance gain^2 / fan_in. The default gain is ReLU's.
void he_normal_(const Tensor& weight, double gain = std::numbers::sqrt2);
/// Uniform, with the variance of `he_normal_`.
void he_uniform_(const Tensor& weight, double gain = std::numbers::sqrt2);
/// Xavier (Glorot): normal, with variance 2 gain^2 / (fan_in + fan_out).
void xavier_normal_(const Tensor& weight, double gain = 1);
/// Uniform, with the variance of `xavier_normal_`.
void xavier_uniform_(const Tensor& weight, double gain = 1);
/// LeCun: normal, with variance 1 / fan_in, which SELU needs.
void lecun_normal_(const Tensor& weight);
/// Uniform, with the variance of `lecun_normal_`.
void lecun_uniform_(const Tensor& weight);

}  // namespace tapegrad::nn::init
