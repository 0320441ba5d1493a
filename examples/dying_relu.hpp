// A step that is too large can push a ReLU unit below zero for every input. Its slope is then 0,
// so no gradient reaches its weights: it is dead. A leak leaves a way back.
#pragma once

#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/lab/probes.hpp>
#include <tapegrad/tools/lab/problems.hpp>

#include <string>
#include <vector>

namespace tg = tapegrad;
namespace nn = tg::nn;

constexpr double gentle_rate = 0.01;
constexpr double high_rate = 0.3;

// Shares of the second hidden layer's units, after each number of steps.
struct Census {
  std::vector<double> steps;
  std::vector<double> negative;  // below zero for every input
  std::vector<double> dead;      // with no slope for any input
  double accuracy = 0;           // on unseen points
};

// Trains two hidden layers on a circle, and counts the dead as it goes.
inline Census count_dead_units(const std::string& name, double rate) {
  const nn::Sequential body{nn::Linear(2, 32), nn::activation(name), nn::Linear(32, 32)};
  const nn::AnyModule activation = nn::activation(name);
  const nn::Sequential model{body, activation, nn::Linear(32, 1)};
  const tg::lab::Problem circle = tg::lab::circle(256);
  tg::optim::Adam optimizer(model.parameters(), {.lr = rate});

  Census census;
  for (int step = 0; step <= 200; step += 2) {
    if (step > 0) tg::lab::train(model, optimizer, circle, 2);
    census.steps.push_back(step);
    const tg::Tensor sums = body(circle.x);  // a row for each point, and a column for each unit
    census.negative.push_back((sums.max(0) < 0).mean().item());
    census.dead.push_back(tg::lab::dead_share(activation, sums));
  }
  census.accuracy = tg::lab::circle(2000).accuracy(model);
  return census;
}
