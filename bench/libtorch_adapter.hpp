// The part of tapegrad's API that the benchmarks use, as thin inline calls into LibTorch.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <ATen/Version.h>
#include <torch/torch.h>

namespace tapegrad {

using DType = torch::ScalarType;
using NoGrad = torch::NoGradGuard;
using Shape = std::vector<int64_t>;
inline constexpr DType float32 = torch::kFloat32;
inline constexpr DType float64 = torch::kFloat64;

struct Tensor : torch::Tensor {
  Tensor() = default;
  Tensor(torch::Tensor tensor) : torch::Tensor(std::move(tensor)) {}
  Shape shape() const { return sizes().vec(); }
  Tensor max(int64_t dim) const { return amax(dim); }
};
using Tensors = std::vector<Tensor>;

using torch::exp, torch::log, torch::matmul, torch::maximum, torch::pow, torch::sin, torch::sqrt;
using torch::manual_seed, torch::randperm, torch::set_num_threads, torch::where;

inline Tensor ones(const Shape& shape) { return torch::ones(shape); }
inline Tensor rand(const Shape& shape, DType dtype = float32) { return torch::rand(shape, dtype); }
inline Tensor randn(const Shape& shape, DType dtype = float32) {
  return torch::randn(shape, dtype);
}
inline Tensor randint(int64_t high, const Shape& shape) {
  return torch::randint(high, shape, torch::kInt64);
}
inline Tensor cat(std::initializer_list<torch::Tensor> parts, int64_t dim) {
  return torch::cat(parts, dim);
}

struct GradOptions {
  torch::Tensor upstream{};
  bool create_graph = false;
};

inline Tensors grad(const Tensor& y, const Tensors& inputs, const GradOptions& options = {}) {
  const auto found = torch::autograd::grad({y}, {inputs.begin(), inputs.end()}, {options.upstream},
                                           std::nullopt, options.create_graph);
  return {found.begin(), found.end()};
}

namespace nn {

using torch::nn::AlphaDropout, torch::nn::Dropout, torch::nn::Linear;
using torch::nn::GELU, torch::nn::ReLU, torch::nn::SiLU, torch::nn::Tanh;

class Sequential {
 public:
  template <class Module>
  void add(const Module& module) {
    layers_->push_back(module);
  }
  Tensor operator()(const torch::Tensor& x) const { return layers_->forward(x); }
  void to(DType dtype) { layers_->to(dtype); }
  Tensors parameters() const {
    const auto all = layers_->parameters();
    return {all.begin(), all.end()};
  }

 private:
  mutable torch::nn::Sequential layers_;
};

namespace functional {

using torch::binary_cross_entropy, torch::binary_cross_entropy_with_logits;
using torch::celu, torch::elu, torch::gelu, torch::glu, torch::hardshrink, torch::hardsigmoid;
using torch::hardswish, torch::hardtanh, torch::leaky_relu, torch::log_sigmoid, torch::log_softmax;
using torch::huber_loss, torch::l1_loss, torch::mse_loss, torch::nll_loss;
using torch::mish, torch::prelu, torch::relu, torch::relu6, torch::rrelu, torch::selu;
using torch::sigmoid, torch::silu, torch::softmax, torch::softplus, torch::softshrink;
using torch::tanh, torch::threshold;
using torch::nn::functional::softsign, torch::nn::functional::tanhshrink;

inline Tensor gelu_tanh(const Tensor& x) { return torch::gelu(x, "tanh"); }
inline Tensor softmin(const Tensor& x, int dim) { return torch::softmax(-x, dim); }
inline Tensor cross_entropy(const Tensor& x, const Tensor& labels) {
  return torch::cross_entropy_loss(x, labels);
}

}  // namespace functional
}  // namespace nn

namespace optim {

struct Options {
  double lr = 0;
  double momentum = 0;
};

template <class Base, class BaseOptions>
struct Adapted : Base {
  Adapted(const Tensors& parameters, const Options& options)
      : Base(std::vector<torch::Tensor>(parameters.begin(), parameters.end()), convert(options)) {}

  static BaseOptions convert(const Options& options) {
    BaseOptions converted(options.lr);
    if constexpr (requires { converted.momentum(); }) converted.momentum(options.momentum);
    return converted;
  }
};

using SGD = Adapted<torch::optim::SGD, torch::optim::SGDOptions>;
using Adam = Adapted<torch::optim::Adam, torch::optim::AdamOptions>;
using AdamW = Adapted<torch::optim::AdamW, torch::optim::AdamWOptions>;
using RMSprop = Adapted<torch::optim::RMSprop, torch::optim::RMSpropOptions>;

}  // namespace optim
}  // namespace tapegrad
