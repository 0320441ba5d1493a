// One hidden layer of ReLU units can follow any continuous curve: each unit adds one bend.
#pragma once

#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/lab/problems.hpp>

#include <vector>

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace F = tg::nn::functional;

// Two bends, close together: the first starts a steep rise, and the second cancels it.
inline tg::Tensor step(const tg::Tensor& x) {
  return F::relu(20 * x + 0.5) - F::relu(20 * x - 0.5);
}

// A step up and a step down. Bumps of the right heights, side by side, trace any curve.
inline tg::Tensor bump(const tg::Tensor& x) { return step(x + 0.5) - step(x - 0.5); }

// The slope goes 0, 1, -1, 0.
inline tg::Tensor triangle(const tg::Tensor& x) {
  return F::relu(x + 1) - 2 * F::relu(x) + F::relu(x - 1);
}

struct Fit {
  nn::Sequential model;
  double unseen_error;  // mean squared
};

// Lets training place the bends of `width` units along a wavy curve.
inline Fit fit_wave(int width) {
  const nn::Sequential model{nn::Linear(1, width), nn::ReLU(), nn::Linear(width, 1)};
  const tg::lab::Problem seen = tg::lab::wave(128);
  const int rounds = 50;
  tg::optim::Adam optimizer(model.parameters(), {.lr = 0.01});
  tg::optim::CosineAnnealingLR schedule(optimizer, rounds);
  for (int round = 0; round < rounds; ++round) {
    tg::lab::train(model, optimizer, seen, 100);
    schedule.step();
  }
  const tg::lab::Problem unseen = tg::lab::wave_at(4 * tg::rand({1000, 1}) - 2);
  return {model, unseen.loss(model).item()};
}
