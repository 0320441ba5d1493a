// Counts dead units for ReLU and three activations that leak. The experiment is in dying_relu.hpp.
#include "dying_relu.hpp"

#include <tapegrad/tools/lab/show.hpp>

#include <cstdio>

int main(int argc, char** argv) {
  tg::plot::Chart negative{.title = "High rate: share always negative", .x_label = "step"};
  tg::plot::Chart dead{.title = "High rate: share dead", .x_label = "step"};
  std::printf("Units of the second hidden layer, before and after training:\n");
  std::printf("activation  rate  always negative          dead  accuracy\n");
  for (const double rate : {gentle_rate, high_rate}) {
    for (const char* name : {"relu", "leaky_relu", "elu", "prelu"}) {
      tg::manual_seed(0);  // the same data and weights for each
      const Census census = count_dead_units(name, rate);
      std::printf("%-10s %5.2f %7.0f%% -> %3.0f%% %4.0f%% -> %3.0f%% %8.0f%%\n", name, rate,
                  100 * census.negative.front(), 100 * census.negative.back(),
                  100 * census.dead.front(), 100 * census.dead.back(), 100 * census.accuracy);
      if (rate != high_rate) continue;
      negative.line(name, census.steps, census.negative);
      dead.line(name, census.steps, census.dead);
    }
  }
  std::printf(
      "\nA high rate pushes units below zero for every input. A ReLU has no slope there, so it\n"
      "is dead; the others keep a slope, and can come back. A circle is so easy that the few\n"
      "ReLU units left can still learn it: accuracy alone would hide the damage.\n");
  return tg::lab::show({negative, dead}, argc, argv);
}
