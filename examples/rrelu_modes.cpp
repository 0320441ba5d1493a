// One RReLU and one input, in training and in evaluation. See rrelu_modes.hpp.
#include "rrelu_modes.hpp"

#include <tapegrad/tools/lab/show.hpp>

#include <iostream>
#include <vector>

void call_twice(const nn::Module& model, const tg::Tensor& x) {
  for (int i = 0; i < 2; ++i) {
    const Call result = call(model, x);
    std::cout << "output  " << result.output << "\nslope   " << result.slope << '\n';
  }
}

int main(int argc, char** argv) {
  tg::manual_seed(0);
  const nn::RReLU model(0.1, 0.4);
  const tg::Tensor x = tg::tensor({-10, -10, -1, 2});
  const tg::Tensor line = tg::linspace(-8, 1, 120);
  const std::vector<double> xs = line.to_vector<double>();
  tg::plot::Chart chart{.title = "RReLU(0.1, 0.4)", .x_label = "x"};
  std::cout << "input   " << x << '\n';

  model.train();
  std::cout << "\nIn training, each call draws leaks from 0.1 to 0.4, and backward reuses them:\n";
  call_twice(model, x);
  chart.points("training", xs, model(line).to_vector<double>());

  model.eval();
  std::cout << "\nIn evaluation, every leak is the midpoint, 0.25:\n";
  call_twice(model, x);
  chart.line("evaluation", xs, model(line).to_vector<double>());
  return tg::lab::show({chart}, argc, argv);
}
