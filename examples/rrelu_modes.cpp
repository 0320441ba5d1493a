// RReLU draws a new leak for each element in training, and takes the midpoint in evaluation.
#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/lab/show.hpp>

#include <iostream>

namespace tg = tapegrad;
namespace nn = tg::nn;

int main(int argc, char** argv) {
  tg::manual_seed(0);
  const nn::RReLU model(0.1, 0.4);
  const tg::Tensor x = tg::tensor({-10, -10, -1, 0, 2});
  std::cout << "input     " << x << "\n\n";

  std::cout
      << "In training, each call draws leaks between 0.1 and 0.4, and backward reuses them:\n";
  for (int call = 0; call < 2; ++call) {
    const tg::Tensor input = x.clone().requires_grad_();
    const tg::Tensor y = model(input);
    y.sum().backward();
    std::cout << "output    " << y.detach() << "\ngradient  " << input.grad() << '\n';
  }

  model.eval();
  std::cout << "\nIn evaluation, every leak is the midpoint, 0.25:\n";
  for (int call = 0; call < 2; ++call) std::cout << "output    " << model(x) << '\n';

  const tg::Tensor line = tg::linspace(-8, 1, 120);
  tg::plot::Chart chart{.title = "RReLU(0.1, 0.4)", .x_label = "x"};
  model.train();
  chart.points("training", line.to_vector<double>(), model(line).to_vector<double>());
  model.eval();
  chart.line("evaluation", line.to_vector<double>(), model(line).to_vector<double>());
  return tg::lab::show({chart}, argc, argv);
}
