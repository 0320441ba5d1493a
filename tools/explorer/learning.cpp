// Recording training runs for the section Watch it learn.
#include <tapegrad/tools/explorer/sections.hpp>
#include <tapegrad/tools/lab/problems.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace tapegrad::explorer {
namespace {

constexpr std::array widths = {2, 4, 8, 16, 64};
// Small ReLU networks vary much by seed. With this one, as on average, wider ones end up better.
constexpr int seed = 4;
constexpr int loss_every = 10;
// Closer together at first, when most changes.
constexpr std::array frame_steps = {0,   10,  20,  30,  40,  60,  80,  100,  130,
                                    160, 200, 260, 340, 440, 560, 700, 1000, 1500};

// The inputs at which a model is drawn: the grid itself, or every pair from it, row by row.
Tensor canvas(const Tensor& grid, std::int64_t inputs) {
  if (inputs == 1) return grid.reshape({-1, 1});
  const Tensor across = grid + zeros({grid.numel(), 1});
  return stack({across, across.transpose(0, 1)}, 2).reshape({-1, 2});
}

// One character for each logit: "#" is the lowest and "~" the highest.
Json field(const Tensor& logits) {
  const double low = logits.min().item();
  const double high = logits.max().item();
  std::string levels;
  for (const double logit : logits.to_vector<double>()) {
    const double share = high > low ? (logit - low) / (high - low) : 0;
    levels += static_cast<char>('#' + std::lround(share * ('~' - '#')));
  }
  return {{"low", brief(low)}, {"high", brief(high)}, {"levels", levels}};
}

Json frame(const nn::Module& model, const lab::Problem& problem, const Tensor& points) {
  const NoGrad no_grad;
  if (!problem.yes_or_no) return {{"fit", brief(model(points), 2)}};
  return {{"field", field(model(points))}, {"accuracy", brief(problem.accuracy(model))}};
}

Json run(const lab::Problem& problem, const std::string& activation, int width,
         const Tensor& points) {
  manual_seed(seed);
  nn::Sequential model{nn::Linear(problem.x.shape()[1], width)};
  if (activation != "none") model.add(nn::activation(activation));
  model.add(nn::Linear(width, 1));
  optim::Adam optimizer(model.parameters(), {.lr = 0.01});

  Json losses = Json::array();
  Json frames = Json::array();
  for (int step = 0; step <= frame_steps.back(); step += loss_every) {
    if (step > 0) lab::train(model, optimizer, problem, loss_every);
    losses.push_back(brief(problem.loss(model).item()));
    if (std::ranges::count(frame_steps, step) > 0) frames.push_back(frame(model, problem, points));
  }
  return {{"parameters", model.parameter_count()}, {"loss", losses}, {"frames", frames}};
}

Json runs_on(const lab::Problem& problem, const Tensor& grid) {
  const std::int64_t input_count = problem.x.shape()[1];
  Json inputs = Json::array();
  for (std::int64_t i = 0; i < input_count; ++i) {
    inputs.push_back(brief(problem.x.slice(1, i, i + 1), 4));
  }
  const Tensor points = canvas(grid, input_count);
  Json runs = Json::object();
  for (const char* activation : {"none", "relu", "prelu", "gelu", "tanh", "sigmoid"}) {
    for (const int width : widths)
      runs[activation].push_back(run(problem, activation, width, points));
  }
  return {{"inputs", inputs},
          {"targets", brief(problem.y, 4)},
          {"grid", brief(grid, 4)},
          {"runs", runs}};
}

}  // namespace

Json learning() {
  manual_seed(0);
  const lab::Problem circle = lab::circle(200);
  const Json problems = {{"XOR", runs_on(lab::exclusive_or(), linspace(-0.5, 1.5, 25))},
                         {"circle", runs_on(circle, linspace(-1.2, 1.2, 25))},
                         {"wavy curve", runs_on(lab::wave(64), linspace(-2, 2, 81))}};
  return {{"lossEvery", loss_every},
          {"steps", frame_steps},
          {"widths", widths},
          {"problems", problems}};
}

}  // namespace tapegrad::explorer
