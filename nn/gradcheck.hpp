// The gradient checker, for modules.
#pragma once

#include <tapegrad/autograd/gradcheck.hpp>
#include <tapegrad/nn/module.hpp>

namespace tapegrad {

/// Checks the gradient of `module(x)` in every parameter, by name, and in `x` unless it is int64.
GradcheckReport gradcheck(const nn::Module& module, const Tensor& x,
                          const GradcheckOptions& options = {});

/// The same for any function that uses the module, such as a loss. Data that is passed in `inputs`,
/// not captured, goes to float64 with the parameters; it is checked if it requires a gradient.
GradcheckReport gradcheck(const nn::Module& module, const std::function<Tensor(const Tensors&)>& f,
                          const Tensors& inputs, const GradcheckOptions& options = {});

}  // namespace tapegrad
