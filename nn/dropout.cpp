// The dropout modules hand their mode to the functions in functional.hpp.
#include <tapegrad/nn/dropout.hpp>
#include <tapegrad/nn/functional.hpp>

namespace tapegrad::nn {

Dropout::Dropout(double p) : p_(p) { functional::check_probability("Dropout", p); }

Tensor Dropout::forward(const Tensor& x) const { return functional::dropout(x, p_, is_training()); }

AlphaDropout::AlphaDropout(double p) : p_(p) { functional::check_probability("AlphaDropout", p); }

Tensor AlphaDropout::forward(const Tensor& x) const {
  return functional::alpha_dropout(x, p_, is_training());
}

}  // namespace tapegrad::nn
