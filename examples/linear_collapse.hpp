// Stacked linear layers are one linear layer, so their boundary is always a straight line.
#pragma once

#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/lab/problems.hpp>

namespace tg = tapegrad;
namespace nn = tg::nn;

// W2 (W1 x + b1) + b2 = (W2 W1) x + (W2 b1 + b2)
inline nn::Linear collapse(const nn::Linear& first, const nn::Linear& second) {
  nn::Linear merged(first.weight.shape()[1], second.weight.shape()[0]);
  const tg::NoGrad no_grad;
  merged.weight.copy_(tg::matmul(second.weight, first.weight));
  merged.bias.copy_(tg::matmul(second.weight, first.bias) + second.bias);
  return merged;
}

struct CircleRun {
  nn::Sequential model;
  double accuracy;  // on unseen points
  double gap;       // the most that the collapsed layer's output differs from the model's
};

// Trains two linear layers, with `middle` between them, to tell what is inside a circle.
inline CircleRun learn_circle(const nn::AnyModule& middle) {
  const nn::Linear first(2, 16);
  const nn::Linear second(16, 1);
  const nn::Sequential model{first, middle, second};
  tg::optim::Adam optimizer(model.parameters(), {.lr = 0.05});
  tg::lab::train(model, optimizer, tg::lab::circle(500), 500);

  const tg::lab::Problem unseen = tg::lab::circle(2000);
  const tg::Tensor difference = collapse(first, second)(unseen.x) - model(unseen.x);
  return {model, unseen.accuracy(model), tg::abs(difference).max().item()};
}
