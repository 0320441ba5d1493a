// Gives each activation's formula its public name.
#include <tapegrad/autograd/formula_op.hpp>
#include <tapegrad/nn/activations.hpp>

namespace tapegrad::nn::functional {

Tensor relu(const Tensor& x) { return value_of(formulas::Relu{}, x); }

Tensor relu6(const Tensor& x) { return value_of(formulas::Relu6{}, x); }

Tensor leaky_relu(const Tensor& x, double negative_slope) {
  return value_of(formulas::LeakyRelu{negative_slope}, x);
}

Tensor elu(const Tensor& x, double alpha) { return value_of(formulas::Elu{alpha}, x); }

Tensor selu(const Tensor& x) { return value_of(formulas::Selu{}, x); }

Tensor celu(const Tensor& x, double alpha) { return value_of(formulas::Celu{alpha}, x); }

Tensor gelu(const Tensor& x) { return value_of(formulas::Gelu{}, x); }

Tensor gelu_tanh(const Tensor& x) { return value_of(formulas::GeluTanh{}, x); }

Tensor silu(const Tensor& x) { return value_of(formulas::Silu{}, x); }

Tensor mish(const Tensor& x) { return value_of(formulas::Mish{}, x); }

Tensor sigmoid(const Tensor& x) { return value_of(formulas::Sigmoid{}, x); }

Tensor log_sigmoid(const Tensor& x) { return value_of(formulas::LogSigmoid{}, x); }

Tensor softplus(const Tensor& x, double beta, double threshold) {
  return value_of(formulas::Softplus{beta, threshold}, x);
}

Tensor softsign(const Tensor& x) { return value_of(formulas::Softsign{}, x); }

Tensor hardtanh(const Tensor& x, double min, double max) {
  return value_of(formulas::Hardtanh{min, max}, x);
}

Tensor hardsigmoid(const Tensor& x) { return value_of(formulas::Hardsigmoid{}, x); }

Tensor hardswish(const Tensor& x) { return value_of(formulas::Hardswish{}, x); }

Tensor threshold(const Tensor& x, double threshold, double value) {
  return value_of(formulas::Threshold{threshold, value}, x);
}

Tensor hardshrink(const Tensor& x, double lambda) {
  return value_of(formulas::Hardshrink{lambda}, x);
}

Tensor softshrink(const Tensor& x, double lambda) {
  return value_of(formulas::Softshrink{lambda}, x);
}

Tensor tanhshrink(const Tensor& x) { return value_of(formulas::Tanhshrink{}, x); }

}  // namespace tapegrad::nn::functional
