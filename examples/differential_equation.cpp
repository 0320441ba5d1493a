// A network learns the motion of a damped spring from its equation alone, with no data:
//   u'' + u' + 9.25 u = 0,  u(0) = 1,  u'(0) = -0.5.
// The loss holds the network's second derivative, so each training step takes a third.
#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/plot/plot.hpp>

#include <iostream>

namespace tg = tapegrad;
namespace nn = tg::nn;
using tg::Tensor;

namespace {

// Each row of u depends on its own row of t, so the gradient of the sum holds every du/dt.
Tensor derivative(const Tensor& u, const Tensor& t) {
  return tg::grad(u.sum(), {t}, {.create_graph = true})[0];
}

Tensor times(int count) { return tg::linspace(0, 3, count).reshape({count, 1}); }

}  // namespace

int main() {
  tg::manual_seed(0);
  const nn::Sequential network{nn::Linear(1, 24), nn::Tanh(), nn::Linear(24, 24), nn::Tanh(),
                               nn::Linear(24, 1)};
  // Whatever the network gives, this starts at 1 with slope -0.5.
  const auto solution = [&](const Tensor& t) {
    return 1 - 0.5 * t + tg::pow(tg::tanh(t), 2) * 3 * network(t - 1.5);
  };

  constexpr int steps = 4000;
  tg::optim::Adam optimizer(network.parameters(), {.lr = 0.01});
  tg::optim::CosineAnnealingLR schedule(optimizer, steps);
  const Tensor t = times(48).requires_grad_();
  for (int step = 0; step <= steps; ++step) {
    const Tensor u = solution(t);
    const Tensor velocity = derivative(u, t);
    const Tensor acceleration = derivative(velocity, t);
    const Tensor loss = tg::pow(acceleration + velocity + 9.25 * u, 2).mean();
    if (step % 1000 == 0) std::cout << "step " << step << ": loss " << loss.item() << '\n';
    optimizer.zero_grad();
    loss.backward();
    optimizer.step();
    schedule.step();
  }

  const tg::NoGrad no_grad;
  const Tensor unseen = times(200);
  const Tensor learned = solution(unseen);
  const Tensor exact = tg::exp(-0.5 * unseen) * tg::cos(3 * unseen);
  tg::plot::Chart chart{.title = "A damped spring", .x_label = "t", .y_label = "u"};
  chart.line("closed form", unseen.to_vector(), exact.to_vector());
  chart.line("network", unseen.to_vector(), learned.to_vector());
  const double error = tg::abs(learned - exact).max().item();
  std::cout << chart << "Largest difference from exp(-t / 2) cos(3 t): " << error << '\n';
  return error < 0.01 ? 0 : 1;
}
