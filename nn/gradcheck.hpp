// The gradient checker, for modules.
#pragma once

#include <tapegrad/autograd/gradcheck.hpp>
#include <tapegrad/nn/module.hpp>

namespace tapegrad {

/// Checks the gradient of `module(x)` in every parameter, by name, and in `x` unless it is int64.
GradcheckReport gradcheck(const nn::Module& module, const Tensor& x,
                          const GradcheckOptions& options = {});

/// The same for any function that uses the module, such as a loss, in the parameters alone.
GradcheckReport gradcheck(const nn::Module& module, const std::function<Tensor()>& f,
                          const GradcheckOptions& options = {});

}  // namespace tapegrad
