// Clipping by norm, with PyTorch's formula.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/modes.hpp>
#include <tapegrad/optim/clip.hpp>

#include <algorithm>
#include <cmath>

namespace tapegrad::optim {
namespace {

double norm_of(const Tensor& g) {
  const double squares = (g * g).sum().item();
  if (!std::isinf(squares)) return std::sqrt(squares);
  // The squares of an exploding gradient overflow long before it does.
  const double largest = std::max(g.max().item(), -g.min().item());
  return std::isinf(largest) ? largest : largest * norm_of(g / largest);
}

}  // namespace

double clip_grad_norm_(const Tensors& parameters, double max_norm) {
  if (std::isnan(max_norm) || max_norm < 0) {
    fail("clip_grad_norm_", "max_norm must be at least 0, but is ", max_norm);
  }
  const NoGrad no_grad;
  // A parameter that is listed twice counts once, as it does in an optimiser.
  const auto for_each_parameter = [&](const auto& work) {
    for (auto at = parameters.begin(); at != parameters.end(); ++at) {
      const auto is_same = [&](const Tensor& earlier) { return earlier.is_same(*at); };
      if (at->grad().defined() && std::none_of(parameters.begin(), at, is_same)) work(*at);
    }
  };
  double norm = 0;
  for_each_parameter([&](const Tensor& x) { norm = std::hypot(norm, norm_of(x.grad())); });
  const double factor = max_norm / (norm + 1e-6);
  if (!std::isfinite(norm) || factor >= 1) return norm;
  for_each_parameter([&](const Tensor& x) { x.set_grad(x.grad() * factor); });
  return norm;
}

}  // namespace tapegrad::optim
