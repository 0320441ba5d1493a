// A user's first program. It prints its outputs to the last bit, and fails unless they are XOR's.
#include <tapegrad/tapegrad.hpp>

#include <iostream>

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace F = tg::nn::functional;

int main() {
  tg::manual_seed(0);
  const tg::Tensor x = tg::tensor({{0, 0}, {0, 1}, {1, 0}, {1, 1}});
  const tg::Tensor y = tg::tensor({0, 1, 1, 0}).reshape({4, 1});
  const nn::Sequential model{nn::Linear(2, 8), nn::PReLU(), nn::Linear(8, 1)};
  tg::optim::Adam optimizer(model.parameters(), {.lr = 0.05});
  for (int step = 0; step < 500; ++step) {
    optimizer.zero_grad();
    F::mse_loss(model(x), y).backward();
    optimizer.step();
  }
  const tg::NoGrad no_grad;
  std::cout << "tapegrad " << TAPEGRAD_VERSION << std::hexfloat;
  for (const double output : model(x).to_vector<double>()) std::cout << ' ' << output;
  std::cout << '\n';
  return F::mse_loss(model(x), y).item() < 1e-4 ? 0 : 1;
}
