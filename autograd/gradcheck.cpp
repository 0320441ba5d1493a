// The checker's two entrances: functions of tensors, and plain C++ functions.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/gradcheck.hpp>
#include <tapegrad/autograd/gradcheck/problem.hpp>
#include <tapegrad/autograd/gradcheck/variables.hpp>

#include <algorithm>

namespace tapegrad {

GradcheckReport gradcheck(const std::function<Tensor(const Tensors&)>& f, const Tensors& inputs,
                          const GradcheckOptions& options) {
  const bool some_ask = std::any_of(inputs.begin(), inputs.end(),
                                    [](const Tensor& input) { return input.requires_grad(); });
  Tensors arguments;
  std::vector<checker::Variable> variables;
  std::vector<std::string> unchecked;
  for (const Tensor& input : inputs) {
    const std::string name = "input " + std::to_string(arguments.size());
    const bool checked = input.dtype() != int64 && (input.requires_grad() || !some_ask);
    if (!checked && input.dtype() != int64) unchecked.push_back(name);
    arguments.push_back(input.detach());
    variables.push_back({name, arguments.back(), checked});
  }
  const auto call = [&] { return f(arguments); };

  // `f` may ignore its arguments and capture the tensors themselves, as when they are a model's
  // parameters. Moving only the arguments would then check nothing.
  for (const std::size_t i : checker::without_effect(call, variables)) {
    const auto is_this_input = [&](const Tensor& other) { return other.is_same(inputs[i]); };
    if (std::any_of(arguments.begin(), arguments.end(), is_this_input)) continue;  // given twice
    if (inputs[i].is_leaf()) variables[i].tensor = arguments[i] = inputs[i];
  }
  GradcheckReport report = checker::check_variables(call, variables, options.order);
  report.unchecked = unchecked;
  return report;
}

GradcheckReport check_gradient(
    const std::function<double(std::span<const double>)>& f,
    const std::function<std::vector<double>(std::span<const double>)>& df,
    const std::vector<double>& x) {
  using checker::Vector;
  const auto backward = [&](const Vector& at, const Vector& upstream) {
    f(at);  // df may read what f has saved, as a layer's backward does
    Vector gradient = df(at);
    if (gradient.size() != x.size()) {
      fail("check_gradient", "x has ", x.size(), " elements but df returned ", gradient.size(),
           "; return one slope for each element");
    }
    for (double& slope : gradient) slope *= upstream[0];
    return gradient;
  };
  return checker::check({.x = x,
                         .inputs = {{"x", {std::ssize(x)}, {0, x.size()}}},
                         .outputs = {{"", {}, {0, 1}}},
                         .precision = checker::double_precision,
                         .forward = [&](const Vector& at) { return Vector{f(at)}; },
                         .backward = backward});
}

}  // namespace tapegrad
