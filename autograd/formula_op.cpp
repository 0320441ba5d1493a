// The one op behind every pointwise function, and its backward rule.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/comparison.hpp>
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/formula_op.hpp>
#include <tapegrad/autograd/pointwise.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/tensor/kernels/pointwise.hpp>
#include <tapegrad/tensor/parallel.hpp>

#include <functional>
#include <utility>

namespace tapegrad::formulas {
namespace {

template <class Formula>
constexpr Function function_of() {
  Function function{All::index_of<Formula>(), Formula::name, Formula::name};
  if constexpr (requires { Formula::module_name; }) function.module_name = Formula::module_name;
  if constexpr (requires { Formula::parameter_names; }) {
    function.parameter_names = Formula::parameter_names;
    function.defaults = parameters_of(Formula{});
  }
  if constexpr (requires { Formula::needs; }) {
    function.valid = [](Parameters p) { return with_parameters<Formula>(p).valid(); };
    function.needs = Formula::needs;
  }
  if constexpr (PiecewiseLinear<Formula>) {
    function.piecewise_linear = true;
  } else if constexpr (HasCurvature<Formula, Tensor>) {
    function.curvature = [](Parameters p, const Tensor& x) {
      return with_parameters<Formula>(p).curvature(x);
    };
  } else {
    function.slope = [](Parameters p, const Tensor& x) {
      return with_parameters<Formula>(p).slope(x);
    };
  }
  return function;
}

template <class... Formulas>
constexpr std::array<Function, sizeof...(Formulas)> functions_of(List<Formulas...> /*list*/) {
  return {function_of<Formulas>()...};
}

constexpr auto all_functions = functions_of(All{});

// Calls kernel(count, arrays...) on shares of the elements, with each array moved to that share.
template <class Kernel, class... Pointers>
void run(const Tensor& like, bool is_cheap, const Kernel& kernel, Pointers... arrays) {
  const DType dtype = like.dtype();
  const double cycles = (is_cheap ? 0.3 : 1.25) * (dtype == float32 ? 1 : 2.5);
  parallel_for(like.numel(), cycles, elements_per_share, [&](int64_t begin, int64_t end) {
    kernel(end - begin, advance(arrays, begin, dtype)...);
  });
}

// result = g * slope(x), in one pass.
Tensor run_backward(const Function& function, Parameters parameters, Tensor result, const Tensor& x,
                    const Tensor& g) {
  const auto kernel = kernels::pointwise(x.dtype()).of[function.index].backward;
  run(result, function.piecewise_linear, std::bind_front(kernel, parameters),
      result.array().mutable_data(), Packed(x.array()).data(), Packed(g.array()).data());
  return result;
}

// g * slope(x), recorded so that it can be differentiated again.
Tensor recorded_gradient(const Function& function, Parameters parameters, const Tensor& x,
                         const Tensor& g) {
  if (function.slope != nullptr) return g * function.slope(parameters, x);

  // The backward kernel becomes an op, whose rule has the second derivative.
  const auto rule = [&function, parameters](Backward& pass) {
    const Tensor& input = pass.x[0];
    if (pass.needs(0)) {
      pass.give(0, function.piecewise_linear
                       ? zeros_like(input)
                       : pass.g * pass.x[1] * function.curvature(parameters, input));
    }
    if (pass.needs(1)) pass.give(1, recorded_gradient(function, parameters, input, pass.g));
  };
  Tensor result(function.name, x.shape(), x.dtype());
  return record(function.name, run_backward(function, parameters, std::move(result), x, g), {x, g},
                Saves::inputs, rule);
}

// The backward rule. Each of its three ways gives g * slope(x).
struct Rule {
  const Function& function;
  Parameters parameters;
  mutable Tensor slopes{};  // kept from the forward if costly, and used up by the first backward

  void operator()(Backward& pass) const {
    Tensor kept = std::exchange(slopes, {});
    if (is_grad_enabled()) {
      pass.give(0, recorded_gradient(function, parameters, pass.x[0], pass.g));
    } else if (kept.defined()) {
      run(kept, true, kernels::pointwise(kept.dtype()).chain, kept.array().mutable_data(),
          Packed(pass.g.array()).data());
      pass.give(0, std::move(kept));
    } else {
      pass.give(0, run_backward(function, parameters, pass.spare(), pass.x[0], pass.g));
    }
  }
};

[[noreturn]] void reject(const Function& function, Parameters parameters, DType dtype) {
  const auto [first, second] = function.parameter_names;
  const char* rounding = function.valid(parameters) ? " once rounded to " : "";
  const char* type = function.valid(parameters) ? name_of(dtype) : "";
  if (second == nullptr) {
    fail(function.name, "got ", first, " = ", parameters.first, ", but needs ", function.needs,
         rounding, type);
  }
  fail(function.name, "got ", first, " = ", parameters.first, " and ", second, " = ",
       parameters.second, ", but needs ", function.needs, rounding, type);
}

}  // namespace

std::span<const Function> functions() { return all_functions; }

Parameters check_parameters(const Function& function, Parameters parameters, DType dtype) {
  Parameters rounded = parameters;
  if (dtype == float32) {
    rounded = {static_cast<float>(parameters.first), static_cast<float>(parameters.second)};
  }
  if (function.valid != nullptr && !(function.valid(parameters) && function.valid(rounded))) {
    reject(function, parameters, dtype);
  }
  return rounded;
}

Tensor evaluate(const Function& function, Parameters parameters, const Tensor& x) {
  require_floating(function.name, x.dtype());
  parameters = check_parameters(function, parameters, x.dtype());
  Tensor result(function.name, x.shape(), x.dtype());
  void* out = result.array().mutable_data();
  const Packed xs(x.array());
  const kernels::FormulaKernels& kernels = kernels::pointwise(x.dtype()).of[function.index];
  Rule rule{function, parameters};
  const bool keeps_slopes = kernels.both != nullptr && x.numel() > 16;  // fewer are quicker redone
  if (keeps_slopes && x.requires_grad() && is_grad_enabled()) {
    rule.slopes = Tensor(function.name, x.shape(), x.dtype());
    run(result, false, std::bind_front(kernels.both, parameters), out, xs.data(),
        rule.slopes.array().mutable_data());
  } else {
    run(result, function.piecewise_linear, std::bind_front(kernels.forward, parameters), out,
        xs.data());
  }
  return record(function.name, std::move(result), {x}, Saves::inputs, std::move(rule));
}

Tensor evaluate_slope(const Function& function, Parameters parameters, const Tensor& x) {
  return recorded_gradient(function, parameters, x, ones_like(x));
}

}  // namespace tapegrad::formulas
