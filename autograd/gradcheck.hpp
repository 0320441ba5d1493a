// Checks backward rules against the forward, with no step size or tolerance to choose.
#pragma once

#include <tapegrad/autograd/gradcheck/report.hpp>
#include <tapegrad/autograd/tensor.hpp>

#include <functional>
#include <span>
#include <vector>

namespace tapegrad {

/// Options of `gradcheck`.
struct GradcheckOptions {
  int order = 1;  ///< checks every derivative up to this one
};

/// Checks the gradient of `f` in the inputs that require one, or in all floats if none does.
GradcheckReport gradcheck(const std::function<Tensor(const Tensors&)>& f, const Tensors& inputs,
                          const GradcheckOptions& options = {});

/// Checks that `df` is the gradient of `f` at `x`. Neither needs to know of tapegrad.
GradcheckReport check_gradient(
    const std::function<double(std::span<const double>)>& f,
    const std::function<std::vector<double>(std::span<const double>)>& df,
    const std::vector<double>& x);

}  // namespace tapegrad
