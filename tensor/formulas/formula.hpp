// What a formula is: one struct that says everything about one pointwise function.
//
//   name              the function's name, as users call it
//   value(x)          the function, on a SIMD batch
//   slope(x)          its derivative. On a batch this is the backward kernel. On a Tensor it is
//                     recorded like any other code, which gives every higher derivative.
//
// And, where needed:
//
//   module_name       how its module prints, if that differs from `name`
//   curvature(x)      the second derivative on a Tensor, if `slope` takes only batches
//   piecewise_linear  true if the second derivative is 0, so that `curvature` can be left out
//   cheap_slope       true if the slope costs no more to compute again than to remember
//   one or two double members, with their defaults: the parameters, already rounded to x's dtype
//   parameter_names   their names
//   valid(), needs    whether the parameters can be used, and what to tell the user if not
#pragma once

#include <tapegrad/tensor/formulas/lanes.hpp>

#include <array>

namespace tapegrad::formulas {

// One formula uses another through these two. autograd/formula_op.hpp has the pair for Tensors.
template <class Formula, Lanes B>
B value_of(const Formula& formula, B x) {
  return formula.value(x);
}

template <class Formula, Lanes B>
B slope_of(const Formula& formula, B x) {
  return formula.slope(x);
}

// x, held where every exponential tail has died out, so that x * tail is 0 and not inf * 0.
template <class Tensor>
Tensor tail_clamped(const Tensor& x) {
  return clamp(x, -1000, 1000);
}

template <class Formula>
concept PiecewiseLinear = Formula::piecewise_linear;

template <class Formula>
concept CheapSlope = PiecewiseLinear<Formula> || Formula::cheap_slope;

template <class Formula, class Tensor>
concept HasCurvature = requires(Formula formula, Tensor x) {
  formula.curvature(x);
};

template <class Formula>
inline constexpr int parameter_count = sizeof(Formula) / sizeof(double);

using ParameterNames = std::array<const char*, 2>;

// The parameters of any formula.
struct Parameters {
  double first = 0;
  double second = 0;
};

template <class Formula>
Formula with_parameters([[maybe_unused]] Parameters parameters) {
  if constexpr (parameter_count<Formula> == 0) {
    return {};
  } else if constexpr (parameter_count<Formula> == 1) {
    return {parameters.first};
  } else {
    return {parameters.first, parameters.second};
  }
}

template <class Formula>
constexpr Parameters parameters_of([[maybe_unused]] const Formula& formula) {
  if constexpr (parameter_count<Formula> == 0) {
    return {};
  } else if constexpr (parameter_count<Formula> == 1) {
    const auto [first] = formula;
    return {first};
  } else {
    const auto [first, second] = formula;
    return {first, second};
  }
}

}  // namespace tapegrad::formulas
