// Hands a module's parameters and buffers to the checker.
#include <tapegrad/autograd/gradcheck/variables.hpp>
#include <tapegrad/nn/gradcheck.hpp>

namespace tapegrad {

GradcheckReport gradcheck(const nn::Module& module, const Tensor& x,
                          const GradcheckOptions& options) {
  const auto forward = [&](const Tensors& in) { return module(in[0]); };
  return gradcheck(module, forward, {x.dtype() == int64 ? x : x.detach().requires_grad_()},
                   options);
}

GradcheckReport gradcheck(const nn::Module& module, const std::function<Tensor(const Tensors&)>& f,
                          const Tensors& inputs, const GradcheckOptions& options) {
  std::vector<checker::Variable> variables;
  for (const auto& [name, tensor] : module.named_parameters())
    variables.push_back({name, tensor, true});
  for (const auto& [name, tensor] : module.named_buffers())
    variables.push_back({name, tensor, false});
  Tensors arguments;
  for (const Tensor& input : inputs) {
    variables.push_back(
        {"input " + std::to_string(arguments.size()), input.detach(), input.requires_grad()});
    arguments.push_back(variables.back().tensor);
  }
  return checker::check_variables([&] { return f(arguments); }, variables, options.order);
}

}  // namespace tapegrad
