// Checks a function of tensors by changing those tensors and calling it again.
#pragma once

#include <tapegrad/autograd/gradcheck/report.hpp>
#include <tapegrad/autograd/tensor.hpp>

#include <functional>

namespace tapegrad::checker {

/// A leaf that the function reads. Afterwards it is exactly as it was, whatever the function does.
struct Variable {
  std::string name;
  Tensor tensor;
  bool checked;  ///< if not, it is only held at its value
};

/// Checks each derivative of `f` up to `order`, in float64 if `f` can run in it.
GradcheckReport check_variables(const std::function<Tensor()>& f,
                                const std::vector<Variable>& variables, int order);

/// The positions of the checked variables to which `f` sends no gradient.
std::vector<std::size_t> without_effect(const std::function<Tensor()>& f,
                                        const std::vector<Variable>& variables);

}  // namespace tapegrad::checker
