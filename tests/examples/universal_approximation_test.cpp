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
  const int seed = GENERATE(range(0, 4));
  CAPTURE(seed);
  tg::manual_seed(seed);
  const double narrow = fit_wave(4).unseen_error;
  const double middling = fit_wave(64).unseen_error;
  const double wide = fit_wave(256).unseen_error;
  CHECK(middling < narrow);
  CHECK(wide < middling);
  CHECK(wide < 1e-3);
}
