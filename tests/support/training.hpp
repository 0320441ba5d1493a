// A small classifier and its data, for tests that need something to train.
#pragma once

#include <tapegrad/tapegrad.hpp>

#include <cstdint>
#include <vector>

struct Training {
  Training(std::int64_t rows, std::int64_t width)
      : model{tapegrad::nn::Linear(20, width), tapegrad::nn::GELU(),
              tapegrad::nn::Dropout(0.1),      tapegrad::nn::Linear(width, width),
              tapegrad::nn::PReLU(width),      tapegrad::nn::Linear(width, 3)},
        optimizer(model.parameters(), {.lr = 0.01}),
        x(tapegrad::randn({rows, 20})),
        labels(tapegrad::randint(3, {rows})) {}

  double step() {
    optimizer.zero_grad();
    const tapegrad::Tensor loss = tapegrad::nn::functional::cross_entropy(model(x), labels);
    loss.backward();
    optimizer.step();
    return loss.item();
  }

  // Every parameter, end to end.
  [[nodiscard]] std::vector<double> weights() const {
    tapegrad::Tensors flat;
    for (const tapegrad::Tensor& parameter : model.parameters())
      flat.push_back(parameter.reshape({-1}));
    return tapegrad::cat(flat).to_vector();
  }

  tapegrad::nn::Sequential model;
  tapegrad::optim::Adam optimizer;
  tapegrad::Tensor x;
  tapegrad::Tensor labels;
};
