// Builds shapes from ReLU units by formula, then trains ever wider layers on a wavy curve.
// The shapes and the training are in universal_approximation.hpp.
#include "universal_approximation.hpp"

#include <tapegrad/tools/lab/show.hpp>

#include <cstdio>
#include <string>

int main(int argc, char** argv) {
  tg::manual_seed(0);
  const tg::lab::Problem wave = tg::lab::wave(161);
  const std::vector<double> xs = wave.x.to_vector<double>();

  // Subtracting from x moves a shape to the right, so that the three stand side by side.
  tg::plot::Chart shapes{.title = "ReLU units set by formula", .x_label = "x"};
  shapes.line("step (2 units)", xs, step(wave.x - 1.6).to_vector<double>());
  shapes.line("bump (4 units)", xs, bump(wave.x - 0.7).to_vector<double>());
  shapes.line("triangle (3 units)", xs, triangle(wave.x + 1).to_vector<double>());

  std::vector<tg::plot::Chart> charts{shapes};
  std::printf("hidden units  mean squared error on unseen points\n");
  for (const int width : {4, 16, 64, 256}) {
    const Fit fit = fit_wave(width);
    std::printf("%12d  %.1e\n", width, fit.unseen_error);
    if (width != 4 && width != 256) continue;
    tg::plot::Chart chart{.title = std::to_string(width) + " units, trained", .x_label = "x"};
    chart.line("target", xs, wave.y.to_vector<double>());
    chart.line("fit", xs, fit.model(wave.x).to_vector<double>());
    charts.push_back(chart);
  }
  return tg::lab::show(charts, argc, argv);
}
