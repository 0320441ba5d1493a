// Whole derivatives of a function from one tensor to one tensor. Each runs under NoGrad too, and
// throws if the function's result was not recorded.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

#include <functional>

namespace tapegrad {

/// A function from one tensor to one tensor.
using TensorFunction = std::function<Tensor(const Tensor&)>;

/// Options of `jacobian`, `hessian` and `jvp`.
struct DerivativeOptions {
  bool create_graph = false;  ///< records the result, to differentiate it again
};

/// Every slope of f(x) in x. Its shape is that of f(x) followed by that of x.
[[nodiscard]] Tensor jacobian(const TensorFunction& f, const Tensor& x,
                              const DerivativeOptions& options = {});

/// The second derivatives of a one-element f(x). Its shape is that of x, twice.
[[nodiscard]] Tensor hessian(const TensorFunction& f, const Tensor& x,
                             const DerivativeOptions& options = {});

/// The Jacobian times `v`: how f(x) changes as x moves along `v`. It has the shape of f(x).
[[nodiscard]] Tensor jvp(const TensorFunction& f, const Tensor& x, const Tensor& v,
                         const DerivativeOptions& options = {});

}  // namespace tapegrad
