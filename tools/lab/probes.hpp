// Measurements inside a network: slopes, dead units, and what reaches each layer of a deep one.
#pragma once

#include <tapegrad/tapegrad.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace tapegrad::lab {

/// The derivative of the given order of a pointwise function, at each element of `x`.
[[nodiscard]] Tensor derivative(const nn::Module& f, const Tensor& x, int order);

/// The share of units (columns of `x`) whose slope is under 1e-6 in every row.
[[nodiscard]] double dead_share(const nn::Module& activation, const Tensor& x);

/// One figure for each layer's output, from the first layer to the last.
struct Layers {
  std::vector<double> mean;
  std::vector<double> variance;
  std::vector<double> signal;    ///< The root mean square of the output.
  std::vector<double> gradient;  ///< The root mean square of its gradient.
  std::vector<double> dead;
};

/// Fills a layer's weight.
using Initialiser = std::function<void(const Tensor&)>;

/// Sends 128 standard normal rows up through 30 new layers, and a standard normal gradient down.
[[nodiscard]] Layers probe_deep_network(const nn::Module& activation, const Initialiser& initialise,
                                        std::int64_t width = 64);

}  // namespace tapegrad::lab
