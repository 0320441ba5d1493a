// Prints and draws ReLU, sigmoid and GELU, and the error of GELU's tanh form. See logits.hpp.
#include "logits.hpp"

#include <tapegrad/tools/lab/show.hpp>

#include <cmath>
#include <cstdio>

int main(int argc, char** argv) {
  const Activated table;
  std::printf("logit     relu  sigmoid     gelu\n");
  for (int i = 0; i < table.logits.numel(); ++i) {
    std::printf("%5.0f %8.4f %8.4f %8.4f\n", table.logits.at({i}), table.relu.at({i}),
                table.sigmoid.at({i}), table.gelu.at({i}));
  }

  const tg::Tensor wide = tg::linspace(-6, 6, 601, tg::float64);
  const Worst worst = worst_tanh_form_error(wide);
  std::printf("\nThe tanh form of GELU is off by at most %.2e, at |x| = %.2f.\n", worst.error,
              std::abs(worst.x));

  const Activated curves{.logits = tg::linspace(-3, 3, 121)};
  const std::vector<double> xs = curves.logits.to_vector<double>();
  tg::plot::Chart values{.title = "Three activations", .x_label = "logit"};
  values.line("relu", xs, curves.relu.to_vector<double>());
  values.line("sigmoid", xs, curves.sigmoid.to_vector<double>());
  values.line("gelu", xs, curves.gelu.to_vector<double>());
  tg::plot::Chart error{.title = "gelu_tanh(x) - gelu(x)", .x_label = "x"};
  error.line("", wide.to_vector<double>(), tanh_form_error(wide).to_vector<double>());
  return tg::lab::show({values, error}, argc, argv);
}
