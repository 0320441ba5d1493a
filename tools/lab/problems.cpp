// The toy problems and their training loop.
#include <tapegrad/tools/lab/problems.hpp>

#include <numbers>

namespace tapegrad::lab {

namespace F = nn::functional;

Tensor Problem::loss(const nn::Module& model) const {
  return yes_or_no ? F::binary_cross_entropy_with_logits(model(x), y) : F::mse_loss(model(x), y);
}

double Problem::accuracy(const nn::Module& model) const {
  const NoGrad no_grad;
  return eq(model(x) > 0, y).mean().item();
}

Problem exclusive_or() {
  return {tensor({{0, 0}, {0, 1}, {1, 0}, {1, 1}}), tensor({{0}, {1}, {1}, {0}}), true};
}

Problem circle(std::int64_t count) {
  const Tensor x = 2 * rand({count, 2}) - 1;
  const double squared_radius = 2 / std::numbers::pi;  // an area of 2, half the square's
  return {x, (x * x).sum(1, true) < squared_radius, true};
}

Problem wave(std::int64_t count) { return wave_at(linspace(-2, 2, count).reshape({-1, 1})); }

Problem wave_at(const Tensor& x) { return {x, sin(3 * x) + 0.4 * x * x, false}; }

std::vector<double> train(const nn::Module& model, optim::Optimizer& optimizer,
                          const Problem& problem, int steps) {
  std::vector<double> losses;
  for (int step = 0; step < steps; ++step) {
    optimizer.zero_grad();
    const Tensor loss = problem.loss(model);
    loss.backward();
    optimizer.step();
    losses.push_back(loss.item());
  }
  return losses;
}

}  // namespace tapegrad::lab
