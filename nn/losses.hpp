// The losses. Each takes (prediction, target), and never broadcasts one to the other.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

#include <cstdint>

namespace tapegrad::nn {

/// What a loss does with its terms: averages them, adds them, or returns them all.
enum class Reduction : std::uint8_t { mean, sum, none };

namespace functional {

using nn::Reduction;

/// (prediction - target)^2.
[[nodiscard]] Tensor mse_loss(const Tensor& prediction, const Tensor& target,
                              Reduction reduction = Reduction::mean);

/// |prediction - target|.
[[nodiscard]] Tensor l1_loss(const Tensor& prediction, const Tensor& target,
                             Reduction reduction = Reduction::mean);

/// d^2 / 2 for a difference d within `delta`, and delta (|d| - delta / 2) beyond.
[[nodiscard]] Tensor huber_loss(const Tensor& prediction, const Tensor& target,
                                Reduction reduction = Reduction::mean, double delta = 1);

/// -(t log p + (1 - t) log(1 - p)) for probabilities p, with each log held above -100.
[[nodiscard]] Tensor binary_cross_entropy(const Tensor& prediction, const Tensor& target,
                                          Reduction reduction = Reduction::mean);

/// binary_cross_entropy of sigmoid(logits), accurate at any logit.
[[nodiscard]] Tensor binary_cross_entropy_with_logits(const Tensor& logits, const Tensor& target,
                                                      Reduction reduction = Reduction::mean);

/// Minus the log-probability of each int64 label. Classes lie along dim 1, or dim 0 of a vector.
[[nodiscard]] Tensor nll_loss(const Tensor& log_probabilities, const Tensor& labels,
                              Reduction reduction = Reduction::mean);

/// nll_loss of log_softmax(logits). The target is int64 labels, or probabilities shaped as logits.
[[nodiscard]] Tensor cross_entropy(const Tensor& logits, const Tensor& target,
                                   Reduction reduction = Reduction::mean);

}  // namespace functional
}  // namespace tapegrad::nn
