// The findings of examples/universal_approximation.
#include "examples/universal_approximation.hpp"

#include "support/catch.hpp"

TEST_CASE("ReLU units set by formula make a step, a bump and a triangle", "[examples]") {
  const tg::Tensor x = tg::tensor({-2.0, -0.75, -0.25, 0.25, 0.75, 2.0});
  CHECK(step(x).to_vector() == std::vector<double>{0, 0, 0, 1, 1, 1});
  CHECK(bump(x).to_vector() == std::vector<double>{0, 0, 1, 1, 0, 0});
  CHECK(triangle(x).to_vector() == std::vector<double>{0, 0.25, 0.75, 0.75, 0.25, 0});
}

TEST_CASE("the error on unseen points falls with width, to below 1e-3", "[examples]") {
  const auto errors_from_four_seeds = [](int width) {
    std::vector<double> errors(4);
    for (int seed = 0; seed < 4; ++seed) {
      tg::manual_seed(seed);
      errors[seed] = fit_wave(width).unseen_error;
    }
    return tg::from_vector(errors, {4});
  };
  const tg::Tensor narrow = errors_from_four_seeds(4);
  const tg::Tensor middling = errors_from_four_seeds(64);
  const tg::Tensor wide = errors_from_four_seeds(256);
  CHECK(middling.mean().item() < narrow.mean().item());
  CHECK(wide.mean().item() < middling.mean().item());
  CHECK(wide.max().item() < 1e-3);
}
