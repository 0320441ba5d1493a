// Measuring slopes, dead units and deep networks.
#include <tapegrad/tools/lab/probes.hpp>

#include <cmath>

namespace tapegrad::lab {
namespace {

double mean_square(const Tensor& x) { return (x * x).mean().item(); }

}  // namespace

Tensor derivative(const nn::Module& f, const Tensor& x, int order) {
  const Tensor input = x.detach().requires_grad_();
  Tensor y = f(input);
  // Each output depends on one input, so the gradient of their sum holds every slope.
  for (int i = 0; i < order; ++i) y = grad(y.sum(), {input}, {.create_graph = true})[0];
  return y.detach();
}

double dead_share(const nn::Module& activation, const Tensor& x) {
  return (abs(derivative(activation, x, 1)).max(0) < 1e-6).mean().item();
}

Layers probe_deep_network(const nn::Module& activation, const Initialiser& initialise,
                          std::int64_t width) {
  constexpr int depth = 30;
  constexpr std::int64_t rows = 128;
  Layers layers;
  Tensors outputs;
  Tensor x = randn({rows, width}, float64);  // float64, to outlast an explosion
  for (int i = 0; i < depth; ++i) {
    const nn::Linear layer(width, width, false);
    layer.to(float64);
    initialise(layer.weight);
    const Tensor sums = layer(x);
    layers.dead.push_back(dead_share(activation, sums));
    x = activation(sums);
    x.retain_grad();
    outputs.push_back(x);
  }
  x.backward(randn({rows, width}, float64));

  const NoGrad no_grad;
  for (const Tensor& output : outputs) {
    layers.mean.push_back(output.mean().item());
    layers.variance.push_back(mean_square(output - output.mean()));
    layers.signal.push_back(std::sqrt(mean_square(output)));
    layers.gradient.push_back(std::sqrt(mean_square(output.grad())));
  }
  return layers;
}

}  // namespace tapegrad::lab
