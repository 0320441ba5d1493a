// Makes data with xtensor, fits a line to it with tapegrad, and reads the result with xtensor.
// No element is copied on the way in or out.
#include <tapegrad/autograd/xtensor.hpp>
#include <tapegrad/tapegrad.hpp>

#include <iostream>
#include <utility>

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace F = tg::nn::functional;

int main() {
  xt::xarray<float> celsius = xt::linspace<float>(-2, 2, 50);
  celsius.reshape({50, 1});
  xt::xarray<float> fahrenheit = 1.8F * celsius + 32.0F;
  const tg::Tensor x = tg::from_xtensor(std::move(celsius));
  const tg::Tensor y = tg::from_xtensor(std::move(fahrenheit));

  tg::manual_seed(0);
  const nn::Linear line(1, 1);
  tg::optim::SGD optimizer(line.parameters(), {.lr = 0.1});
  for (int step = 0; step < 100; ++step) {
    optimizer.zero_grad();
    F::mse_loss(line(x), y).backward();
    optimizer.step();
  }

  const xt::xarray<float> errors = tg::as_xtensor<float>(line(x)) - tg::as_xtensor<float>(y);
  std::cout << "fahrenheit = " << line.weight.item() << " * celsius + " << line.bias.item() << '\n';
  std::cout << "largest error: " << xt::amax(xt::abs(errors))() << '\n';
}
