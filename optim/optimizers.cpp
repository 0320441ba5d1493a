// Each optimiser is its options, turned into an update rule.
#include <tapegrad/optim/optimizers.hpp>

namespace tapegrad::optim {
namespace {

using kernels::Method;

kernels::UpdateRule adam_rule(Method method, const auto& options) {
  return {.method = method,
          .lr = options.lr,
          .beta1 = options.betas[0],
          .beta2 = options.betas[1],
          .eps = options.eps,
          .weight_decay = options.weight_decay,
          .amsgrad = options.amsgrad,
          .maximize = options.maximize};
}

}  // namespace

SGD::SGD(const Tensors& parameters, const SGDOptions& options)
    : Optimizer(parameters, {.method = Method::sgd,
                             .lr = options.lr,
                             .momentum = options.momentum,
                             .dampening = options.dampening,
                             .weight_decay = options.weight_decay,
                             .nesterov = options.nesterov,
                             .maximize = options.maximize}) {}

Adam::Adam(const Tensors& parameters, const AdamOptions& options)
    : Optimizer(parameters, adam_rule(Method::adam, options)) {}

AdamW::AdamW(const Tensors& parameters, const AdamWOptions& options)
    : Optimizer(parameters, adam_rule(Method::adamw, options)) {}

RMSprop::RMSprop(const Tensors& parameters, const RMSpropOptions& options)
    : Optimizer(parameters, {.method = Method::rmsprop,
                             .lr = options.lr,
                             .alpha = options.alpha,
                             .eps = options.eps,
                             .momentum = options.momentum,
                             .weight_decay = options.weight_decay,
                             .centered = options.centered,
                             .maximize = options.maximize}) {}

}  // namespace tapegrad::optim
