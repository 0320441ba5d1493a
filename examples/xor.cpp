// Linear layers alone stall on XOR; the same layers with a PReLU solve it. The training is in
// xor.hpp.
#include "xor.hpp"

#include <tapegrad/tools/lab/show.hpp>

#include <cstdio>

int main(int argc, char** argv) {
  tg::manual_seed(0);
  const XorRun straight = learn_xor(nn::Sequential());  // an empty Sequential changes nothing
  tg::manual_seed(0);
  const nn::PReLU prelu;
  const XorRun bent = learn_xor(prelu);

  std::printf("a b  a XOR b  linear only  with PReLU\n");
  for (int row = 0; row < 4; ++row) {
    const int a = row / 2;
    const int b = row % 2;
    std::printf("%d %d %8d %12.3f %11.3f\n", a, b, a ^ b, straight.predictions[row],
                bent.predictions[row]);
  }
  std::printf("\nLinear layers alone stall at loss %.3f.\n", straight.losses.back());
  std::printf("With a PReLU between them the loss falls to %.1e.\n", bent.losses.back());
  std::printf("The PReLU learned a slope of %.3f for negative inputs, starting from 0.25.\n",
              prelu.parameters()[0].item());

  tg::plot::Chart chart{.title = "Loss on XOR", .x_label = "step", .log_y = true};
  chart.line("linear only", straight.losses);
  chart.line("with PReLU", bent.losses);
  return tg::lab::show({chart}, argc, argv);
}
