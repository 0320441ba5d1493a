// RReLU draws a new leak for each element in training, and takes the midpoint in evaluation.
#pragma once

#include <tapegrad/tapegrad.hpp>

namespace tg = tapegrad;
namespace nn = tg::nn;

struct Call {
  tg::Tensor output;
  tg::Tensor slope;  // where the input is negative, this is the leak that was used
};

// Runs the model forward and backward, in whichever mode it is in.
inline Call call(const nn::Module& model, const tg::Tensor& x) {
  const tg::Tensor input = x.clone().requires_grad_();
  const tg::Tensor output = model(input);
  output.sum().backward();
  return {output.detach(), input.grad()};
}
