// Counts dead units for ReLU and three activations that leak. The experiment is in dying_relu.hpp.
#include "dying_relu.hpp"

#include <tapegrad/tools/lab/show.hpp>

#include <cstdio>

int main(int argc, char** argv) {
  tg::plot::Chart chart{.title = "Share of dead units at the high rate", .x_label = "step"};
  std::printf("activation  learning rate  dead units  accuracy\n");
  for (const double rate : {gentle_rate, high_rate}) {
    for (const char* name : {"relu", "leaky_relu", "elu", "prelu"}) {
      tg::manual_seed(0);  // the same data and weights for each
      const Census census = count_dead_units(name, rate);
      std::printf("%-10s %14.2f %10.0f%% %8.0f%%\n", name, rate, 100 * census.dead.back(),
                  100 * census.accuracy);
      if (rate == high_rate) chart.line(name, census.steps, census.dead);
    }
  }
  std::printf("\nA dead unit has no slope for any input, so it is lost to training.\n");
  return tg::lab::show({chart}, argc, argv);
}
