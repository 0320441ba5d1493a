// What three activations make of the same logits, and how near GELU's tanh form is to GELU.
#pragma once

#include <tapegrad/tapegrad.hpp>

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace F = tg::nn::functional;

struct Activated {
  tg::Tensor logits = tg::tensor({-3, -1, 0, 1, 3}, tg::float64);
  tg::Tensor relu = F::relu(logits);        // drops what is negative
  tg::Tensor sigmoid = F::sigmoid(logits);  // squeezes everything between 0 and 1
  tg::Tensor gelu = F::gelu(logits);        // x times the chance that a standard normal is below x
};

inline tg::Tensor tanh_form_error(const tg::Tensor& x) { return F::gelu_tanh(x) - F::gelu(x); }

struct Worst {
  double x;
  double error;
};

// The element of `x` where the two forms are furthest apart.
inline Worst worst_tanh_form_error(const tg::Tensor& x) {
  const tg::Tensor error = tg::abs(tanh_form_error(x));
  const auto index = static_cast<std::int64_t>(error.argmax(0).item());
  return {x.at({index}), error.at({index})};
}
