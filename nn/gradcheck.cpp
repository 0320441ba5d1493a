// Hands a module's parameters and buffers to the checker.
#include <tapegrad/autograd/gradcheck/variables.hpp>
#include <tapegrad/nn/gradcheck.hpp>

namespace tapegrad {
namespace {

std::vector<checker::Variable> variables_of(const nn::Module& module) {
  std::vector<checker::Variable> variables;
  for (const auto& [name, parameter] : module.named_parameters()) {
    variables.push_back({name, parameter, true});
  }
  for (const auto& [name, buffer] : module.named_buffers()) {
    variables.push_back({name, buffer, false});
  }
  return variables;
}

}  // namespace

GradcheckReport gradcheck(const nn::Module& module, const Tensor& x,
                          const GradcheckOptions& options) {
  const Tensor input = x.detach();
  std::vector<checker::Variable> variables = variables_of(module);
  variables.push_back({"the input", input, input.dtype() != int64});
  return checker::check_variables([&] { return module(input); }, variables, options.order);
}

GradcheckReport gradcheck(const nn::Module& module, const std::function<Tensor()>& f,
                          const GradcheckOptions& options) {
  return checker::check_variables(f, variables_of(module), options.order);
}

}  // namespace tapegrad
