// XOR: no straight line separates its rows, so a network needs a bend to learn it.
#pragma once

#include <tapegrad/tapegrad.hpp>

#include <vector>

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace F = tg::nn::functional;

struct XorRun {
  std::vector<double> losses;
  std::vector<double> predictions;  // for the rows 00, 01, 10 and 11
};

// Trains two linear layers, with `middle` between them.
inline XorRun learn_xor(const nn::AnyModule& middle) {
  const tg::Tensor x = tg::tensor({{0, 0}, {0, 1}, {1, 0}, {1, 1}});
  const tg::Tensor y = tg::tensor({{0}, {1}, {1}, {0}});
  const nn::Sequential model{nn::Linear(2, 16), middle, nn::Linear(16, 1)};
  tg::optim::Adam optimizer(model.parameters(), {.lr = 0.02});

  XorRun run;
  for (int step = 0; step < 300; ++step) {
    optimizer.zero_grad();
    const tg::Tensor loss = F::mse_loss(model(x), y);
    loss.backward();
    optimizer.step();
    run.losses.push_back(loss.item());
  }
  run.predictions = model(x).to_vector<double>();
  return run;
}
