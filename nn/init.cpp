// Every initialiser is a standard deviation, drawn from a normal or a uniform distribution.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/modes.hpp>
#include <tapegrad/nn/activation_modules.hpp>
#include <tapegrad/nn/init.hpp>
#include <tapegrad/tensor/copy.hpp>

#include <cmath>

namespace tapegrad::nn::init {
namespace {

// 1 / sqrt(E[f(z)^2]) for a standard normal z, by the midpoint rule. For ReLU this is sqrt(2).
double measured_gain(const AnyModule& f) {
  constexpr int count = 16'000;
  constexpr double step = 1e-3;
  const Tensor z = linspace(-8 + step / 2, 8 - step / 2, count, float64);
  const NoGrad no_grad;
  const Tensor y = f(z);
  const auto points = z.span<double>();
  const auto values = y.span<double>();
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    sum += values[i] * values[i] * std::exp(-points[i] * points[i] / 2);
  }
  return 1 / std::sqrt(sum * step / std::sqrt(2 * std::numbers::pi));
}

void draw(const char* op, const Tensor& x, void (*distribution)(const Array&, double, double),
          double a, double b) {
  require_floating(op, x.dtype());
  if (x.array().is_contiguous()) return distribution(x.array(), a, b);
  const Array values(op, x.shape(), x.dtype());
  distribution(values, a, b);
  copy_into(op, x.array(), values);
}

// gain / sqrt(fan), where fan is the number of inputs, or its mean with the number of outputs.
double deviation_of(const Tensor& weight, double gain, bool count_outputs) {
  if (weight.dim() != 2) fail("init", "a weight is [out, in], but got ", weight.shape());
  const auto in = static_cast<double>(weight.size(1));
  const auto out = static_cast<double>(weight.size(0));
  return weight.numel() == 0 ? 0 : gain / std::sqrt(count_outputs ? (in + out) / 2 : in);
}

void uniform_with_deviation(const Tensor& x, double deviation) {
  uniform_(x, -std::numbers::sqrt3 * deviation, std::numbers::sqrt3 * deviation);
}

}  // namespace

double calculate_gain(const std::string& activation) {
  // PyTorch's values, where it has them.
  if (activation == "linear" || activation == "sigmoid") return 1;
  if (activation == "tanh") return 5.0 / 3;
  if (activation == "relu") return std::numbers::sqrt2;
  if (activation == "selu") return 0.75;
  if (activation == "leaky_relu") return calculate_gain(activation, 0.01);

  if (activation == "prelu") return calculate_gain(activation, 0.25);
  if (activation == "rrelu") return calculate_gain(activation, 11.0 / 48);
  if (activation == "softmax" || activation == "log_softmax" || activation == "softmin") return 1;
  // In a * sigmoid(b), a is independent of b and has variance 1.
  return measured_gain(nn::activation(activation == "glu" ? "sigmoid" : activation));
}

double calculate_gain(const std::string& activation, double negative_slope) {
  if (activation != "leaky_relu" && activation != "prelu" && activation != "rrelu") {
    fail("calculate_gain", "'", activation, "' has no negative slope; leave the slope out");
  }
  return std::sqrt(2 / (1 + negative_slope * negative_slope));
}

void uniform_(const Tensor& x, double low, double high) {
  if (!std::isfinite(high - low) || low > high) {
    fail("uniform_", "needs finite bounds with low <= high, but got ", low, " and ", high);
  }
  draw("uniform_", x, draw_uniform, low, high);
}

void normal_(const Tensor& x, double mean, double deviation) {
  if (!std::isfinite(mean + deviation) || deviation < 0) {
    fail("normal_", "needs a finite mean and deviation >= 0, but got ", mean, " and ", deviation);
  }
  draw("normal_", x, draw_normal, mean, deviation);
}

void constant_(const Tensor& x, double value) {
  const NoGrad no_grad;
  x.fill_(value);
}

void zeros_(const Tensor& x) { constant_(x, 0); }

void he_normal_(const Tensor& weight, double gain) {
  normal_(weight, 0, deviation_of(weight, gain, false));
}

void he_uniform_(const Tensor& weight, double gain) {
  uniform_with_deviation(weight, deviation_of(weight, gain, false));
}

void xavier_normal_(const Tensor& weight, double gain) {
  normal_(weight, 0, deviation_of(weight, gain, true));
}

void xavier_uniform_(const Tensor& weight, double gain) {
  uniform_with_deviation(weight, deviation_of(weight, gain, true));
}

void lecun_normal_(const Tensor& weight) { he_normal_(weight, 1); }

void lecun_uniform_(const Tensor& weight) { he_uniform_(weight, 1); }

}  // namespace tapegrad::nn::init
