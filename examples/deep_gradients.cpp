// Gradients vanish or explode through 30 layers, unless the initialiser suits the activation.
// The experiment is in deep_gradients.hpp.
#include "deep_gradients.hpp"

#include <tapegrad/tools/lab/show.hpp>

#include <cstdio>

int main(int argc, char** argv) {
  tg::manual_seed(0);
  const Gradients gradients;
  tg::plot::Chart sizes{.title = "Size of the gradient", .x_label = "layer", .log_y = true};
  std::printf("A gradient of size 1 at layer 30 reaches layer 1 with size:\n");
  const auto report_gradient = [&](const char* name, const tg::lab::Layers& layers) {
    std::printf("  %-20s %.2g\n", name, layers.gradient.front());
    sizes.line(name, layers.gradient);
  };
  report_gradient("ReLU, He", gradients.steady);
  report_gradient("ReLU, Xavier", gradients.vanishing);
  report_gradient("no activation, He", gradients.exploding);
  std::printf(
      "He's weights double its mean square in each layer, and a ReLU halves it. With only\n"
      "one of the two, it vanishes or explodes.\n");

  const SelfNormalising selu;
  tg::plot::Chart variances{.title = "Variance in a SELU network", .x_label = "layer"};
  std::printf("\nAn input of mean 0 and variance 1 reaches layer 30 of a SELU network with:\n");
  const auto report_output = [&](const char* name, const tg::lab::Layers& layers) {
    std::printf("  %-20s mean %5.2f, variance %.2f\n", name, layers.mean.back(),
                layers.variance.back());
    variances.line(name, layers.variance);
  };
  report_output("alpha-dropout", selu.alpha);
  report_output("ordinary dropout", selu.ordinary);
  std::printf("Only alpha-dropout lets SELU keep mean 0 and variance 1.\n");
  return tg::lab::show({sizes, variances}, argc, argv);
}
