// Gradients as return values. `Tensor::backward` is the other way into the same engine.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

namespace tapegrad {

/// Options of `grad`.
struct GradOptions {
  Tensor upstream{};          ///< the gradient to start from; 1 if left out
  bool create_graph = false;  ///< records the results, to differentiate again; keeps the graph
  bool retain_graph = false;  ///< keeps the graph for another backward
};

/// The gradient of `y` with respect to each of `xs`: zeros if unused. No `.grad()` is changed.
Tensors grad(const Tensor& y, const Tensors& xs, const GradOptions& options = {});

}  // namespace tapegrad
