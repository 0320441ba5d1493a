// The findings of examples/rrelu_modes hold over several seeds.
#include "examples/rrelu_modes.hpp"

#include "support/catch.hpp"

TEST_CASE("RReLU draws its leaks in training, and takes the midpoint in evaluation", "[examples]") {
  const int seed = GENERATE(range(0, 5));
  CAPTURE(seed);
  tg::manual_seed(seed);
  const nn::RReLU model(0.1, 0.4);
  const tg::Tensor x = -2 * tg::ones({1000});

  const Call training = call(model, x);
  CHECK_THAT(training.slope.min().item(), WithinAbs(0.1, 0.01));
  CHECK_THAT(training.slope.max().item(), WithinAbs(0.4, 0.01));
  CHECK(training.output.to_vector() == (training.slope * x).to_vector());
  CHECK(call(model, x).output.to_vector() != training.output.to_vector());

  model.eval();
  const Call evaluation = call(model, x);
  CHECK(evaluation.output.to_vector() == std::vector<double>(1000, -0.5));
  CHECK(evaluation.slope.to_vector() == std::vector<double>(1000, 0.25));
}
