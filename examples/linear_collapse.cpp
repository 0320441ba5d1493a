// Two linear layers cannot learn a circle; with one ReLU they can. The experiment is in
// linear_collapse.hpp.
#include "linear_collapse.hpp"

#include <tapegrad/tools/lab/show.hpp>

#include <cstdio>
#include <string>

// Marks each point as inside if its answer is above 0.
tg::plot::Chart draw(const std::string& title, const tg::Tensor& points,
                     const tg::Tensor& answers) {
  tg::plot::Series inside{"inside", {}, {}, tg::plot::Style::points};
  tg::plot::Series outside{"outside", {}, {}, tg::plot::Style::points};
  for (int i = 0; i < points.shape()[0]; ++i) {
    tg::plot::Series& side = answers.at({i, 0}) > 0 ? inside : outside;
    side.x.push_back(points.at({i, 0}));
    side.y.push_back(points.at({i, 1}));
  }
  return {.title = title, .series = {inside, outside}};
}

int main(int argc, char** argv) {
  tg::manual_seed(0);
  const CircleRun straight = learn_circle(nn::Sequential());  // nothing between the layers
  const CircleRun bent = learn_circle(nn::ReLU());

  std::printf("Two linear layers are one, with weight W2 W1 and bias W2 b1 + b2:\n");
  std::printf("  their outputs and that layer's differ by at most %.0e, which is rounding;\n",
              straight.gap);
  std::printf("  their boundary is straight, and gets %.0f%% of unseen points right.\n",
              100 * straight.accuracy);
  std::printf("With a ReLU between them they are no longer one:\n");
  std::printf("  the outputs differ by up to %.0f;\n", bent.gap);
  std::printf("  the boundary bends, and gets %.0f%% right.\n", 100 * bent.accuracy);

  const tg::lab::Problem circle = tg::lab::circle(1200);
  return tg::lab::show({draw("The truth", circle.x, circle.y),
                        draw("What two linear layers say", circle.x, straight.model(circle.x)),
                        draw("What they say with a ReLU", circle.x, bent.model(circle.x))},
                       argc, argv);
}
