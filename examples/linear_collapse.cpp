// Two linear layers cannot learn a circle; with one ReLU they can. The experiment is in
// linear_collapse.hpp.
#include "linear_collapse.hpp"

#include <tapegrad/tools/lab/show.hpp>

#include <cstdio>
#include <string>

// Marks random points by what the model says of them.
tg::plot::Chart verdicts(const std::string& title, const nn::Module& model) {
  const tg::Tensor points = tg::lab::circle(1200).x;
  const std::vector<double> logits = model(points).to_vector<double>();
  tg::plot::Series inside{"says inside", {}, {}, tg::plot::Style::points};
  tg::plot::Series outside{"says outside", {}, {}, tg::plot::Style::points};
  for (int i = 0; i < points.shape()[0]; ++i) {
    tg::plot::Series& side = logits[i] > 0 ? inside : outside;
    side.x.push_back(points.at({i, 0}));
    side.y.push_back(points.at({i, 1}));
  }
  return {.title = title, .series = {inside, outside}};
}

int main(int argc, char** argv) {
  tg::manual_seed(0);
  const CircleRun straight = learn_circle(nn::Sequential());  // nothing between the layers
  const CircleRun bent = learn_circle(nn::ReLU());

  std::printf("Two linear layers differ from the one layer W2 W1, W2 b1 + b2 by at most %.0e,\n",
              straight.gap);
  std::printf("and get %.0f%% of unseen points right; a coin gets 50%%.\n",
              100 * straight.accuracy);
  std::printf("With a ReLU between them they differ from it by up to %.0f, and get %.0f%% right.\n",
              bent.gap, 100 * bent.accuracy);
  return tg::lab::show(
      {verdicts("Two linear layers", straight.model), verdicts("With a ReLU", bent.model)}, argc,
      argv);
}
