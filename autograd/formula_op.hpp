// Applies a formula of tensor/formulas/ to a tensor, as an op with derivatives of every order.
#pragma once

#include <tapegrad/autograd/tensor.hpp>
#include <tapegrad/tensor/formulas/list.hpp>

#include <span>

namespace tapegrad::formulas {

// A formula without its type, so that one op and one rule serve them all.
struct Function {
  using Derivative = Tensor (*)(Parameters, const Tensor& x);

  int index = 0;  // in `All`, and so in the kernel table
  const char* name = nullptr;
  const char* module_name = nullptr;
  ParameterNames parameter_names{};
  Parameters defaults{};
  bool (*valid)(Parameters) = nullptr;
  const char* needs = nullptr;
  bool piecewise_linear = false;
  Derivative slope = nullptr;  // Null if it takes only batches.
  Derivative curvature = nullptr;
};

// One for each member of `All`, in its order.
std::span<const Function> functions();

// Throws unless the parameters, rounded to `dtype`, suit the function. Returns them rounded.
Parameters check_parameters(const Function& function, Parameters parameters, DType dtype);

Tensor evaluate(const Function& function, Parameters parameters, const Tensor& x);
Tensor evaluate_slope(const Function& function, Parameters parameters, const Tensor& x);

template <class Formula>
Tensor value_of(const Formula& formula, const Tensor& x) {
  return evaluate(functions()[All::index_of<Formula>()], parameters_of(formula), x);
}

template <class Formula>
Tensor slope_of(const Formula& formula, const Tensor& x) {
  return evaluate_slope(functions()[All::index_of<Formula>()], parameters_of(formula), x);
}

// Threads divide the elements at multiples of this, so that they share no cache line.
inline constexpr int64_t elements_per_share = 64;

}  // namespace tapegrad::formulas
