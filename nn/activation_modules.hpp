// Every activation as a module, and a way to make one by name.
#pragma once

#include <tapegrad/nn/module.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace tapegrad::formulas {
struct Function;
}

namespace tapegrad::nn {

/// A parameter of an activation, and the value that `activation` gives it if it is left out.
struct ActivationParameter {
  std::string name;
  double default_value = 0;
};

/// What `activation` can make.
struct ActivationInfo {
  std::string name;  ///< as in `functional`, such as "leaky_relu"
  std::vector<ActivationParameter> parameters;
  bool pointwise = false;  ///< whether it is a fixed function of one element
};

/// All the activations, the pointwise ones first.
[[nodiscard]] const std::vector<ActivationInfo>& activations();

/// An activation by name: `activation("gelu")`, `activation("leaky_relu", {0.2})`.
[[nodiscard]] AnyModule activation(std::string_view name, std::vector<double> parameters = {});

/// The base of the activations that are a formula of one element.
class Pointwise : public Module {
 public:
  /// Takes the formula's name, and all of its parameters.
  explicit Pointwise(std::string_view name, std::vector<double> parameters = {});
  [[nodiscard]] Tensor forward(const Tensor& x) const override;
  [[nodiscard]] std::string describe() const override;

 private:
  const formulas::Function* function_;
  std::vector<double> parameters_;
};

/// max(x, 0).
struct ReLU : Pointwise {
  ReLU() : Pointwise("relu") {}
};

/// x held between 0 and 6.
struct ReLU6 : Pointwise {
  ReLU6() : Pointwise("relu6") {}
};

/// x if x > 0, else negative_slope * x.
struct LeakyReLU : Pointwise {
  explicit LeakyReLU(double negative_slope = 0.01) : Pointwise("leaky_relu", {negative_slope}) {}
};

/// x if x > 0, else alpha (exp(x) - 1).
struct ELU : Pointwise {
  explicit ELU(double alpha = 1) : Pointwise("elu", {alpha}) {}
};

/// 1.0507 elu(x, 1.6733), which keeps a layer's mean at 0 and its variance at 1.
struct SELU : Pointwise {
  SELU() : Pointwise("selu") {}
};

/// x if x > 0, else alpha (exp(x / alpha) - 1).
struct CELU : Pointwise {
  explicit CELU(double alpha = 1) : Pointwise("celu", {alpha}) {}
};

/// x Phi(x), where Phi is the normal distribution function.
struct GELU : Pointwise {
  GELU() : Pointwise("gelu") {}
};

/// GELU's approximation, x (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))) / 2.
struct GELUTanh : Pointwise {
  GELUTanh() : Pointwise("gelu_tanh") {}
};

/// x sigmoid(x), also called swish.
struct SiLU : Pointwise {
  SiLU() : Pointwise("silu") {}
};

/// x tanh(log(1 + exp(x))).
struct Mish : Pointwise {
  Mish() : Pointwise("mish") {}
};

/// 1 / (1 + exp(-x)).
struct Sigmoid : Pointwise {
  Sigmoid() : Pointwise("sigmoid") {}
};

/// log(sigmoid(x)).
struct LogSigmoid : Pointwise {
  LogSigmoid() : Pointwise("log_sigmoid") {}
};

/// The hyperbolic tangent.
struct Tanh : Pointwise {
  Tanh() : Pointwise("tanh") {}
};

/// log(1 + exp(beta x)) / beta, or x where beta x > threshold.
struct Softplus : Pointwise {
  explicit Softplus(double beta = 1, double threshold = 20)
      : Pointwise("softplus", {beta, threshold}) {}
};

/// x / (1 + |x|).
struct Softsign : Pointwise {
  Softsign() : Pointwise("softsign") {}
};

/// x held between min and max.
struct Hardtanh : Pointwise {
  explicit Hardtanh(double min = -1, double max = 1) : Pointwise("hardtanh", {min, max}) {}
};

/// relu6(x + 3) / 6.
struct Hardsigmoid : Pointwise {
  Hardsigmoid() : Pointwise("hardsigmoid") {}
};

/// x hardsigmoid(x).
struct Hardswish : Pointwise {
  Hardswish() : Pointwise("hardswish") {}
};

/// x if x > threshold, else value.
struct Threshold : Pointwise {
  Threshold(double threshold, double value) : Pointwise("threshold", {threshold, value}) {}
};

/// x if |x| > lambda, else 0.
struct Hardshrink : Pointwise {
  explicit Hardshrink(double lambda = 0.5) : Pointwise("hardshrink", {lambda}) {}
};

/// x moved towards 0 by lambda, and no further than 0.
struct Softshrink : Pointwise {
  explicit Softshrink(double lambda = 0.5) : Pointwise("softshrink", {lambda}) {}
};

/// x - tanh(x).
struct Tanhshrink : Pointwise {
  Tanhshrink() : Pointwise("tanhshrink") {}
};

/// The base of the activations that work along one dim.
class AlongDim : public Module {
 public:
  [[nodiscard]] Tensor forward(const Tensor& x) const override { return function_(x, dim_); }
  [[nodiscard]] std::string describe() const override;

 protected:
  using Function = Tensor (*)(const Tensor&, Integer);
  AlongDim(const char* name, Function function, Integer dim)
      : name_(name), function_(function), dim_(dim) {}

 private:
  const char* name_;
  Function function_;
  int64_t dim_;
};

/// exp(x) / sum(exp(x)) along a dim.
struct Softmax : AlongDim {
  explicit Softmax(Integer dim);
};

/// log(softmax(x)) along a dim.
struct LogSoftmax : AlongDim {
  explicit LogSoftmax(Integer dim);
};

/// softmax(-x) along a dim.
struct Softmin : AlongDim {
  explicit Softmin(Integer dim);
};

/// a * sigmoid(b), where a and b are the two halves of a dim.
struct GLU : AlongDim {
  explicit GLU(Integer dim = -1);
};

/// A leaky ReLU that learns its slope: one for all, or one for each channel (dim 1).
class PReLU : public Module {
 public:
  explicit PReLU(Integer num_parameters = 1, double init = 0.25);
  [[nodiscard]] Tensor forward(const Tensor& x) const override;
  [[nodiscard]] std::string describe() const override;

  Tensor weight;  ///< the slopes
};

/// A leaky ReLU with each slope drawn from [lower, upper] in training, and the midpoint otherwise.
class RReLU : public Module {
 public:
  explicit RReLU(double lower = 1.0 / 8, double upper = 1.0 / 3);
  [[nodiscard]] Tensor forward(const Tensor& x) const override;
  [[nodiscard]] std::string describe() const override;

 private:
  double lower_;
  double upper_;
};

}  // namespace tapegrad::nn
