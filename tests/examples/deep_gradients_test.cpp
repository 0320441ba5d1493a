// The findings of examples/deep_gradients hold over several seeds.
#include "examples/deep_gradients.hpp"

#include "support/catch.hpp"

TEST_CASE("through 30 layers, only the initialiser that suits keeps the gradient", "[examples]") {
  const int seed = GENERATE(range(0, 5));
  CAPTURE(seed);
  tg::manual_seed(seed);
  const Gradients gradients;
  REQUIRE(gradients.steady.gradient.size() == 30);
  CHECK(gradients.steady.gradient.front() > 0.1);
  CHECK(gradients.steady.gradient.front() < 10);
  CHECK(gradients.vanishing.gradient.front() < 1e-3);
  CHECK(gradients.exploding.gradient.front() > 1e3);
}

TEST_CASE("SELU with alpha-dropout keeps mean 0 and variance 1 in every layer", "[examples]") {
  const int seed = GENERATE(range(0, 5));
  CAPTURE(seed);
  tg::manual_seed(seed);
  const SelfNormalising selu;
  for (const double mean : selu.alpha.mean) CHECK_THAT(mean, WithinAbs(0, 0.1));
  for (const double variance : selu.alpha.variance) CHECK_THAT(variance, WithinAbs(1, 0.15));
  CHECK(selu.ordinary.variance.back() > 1.5);
}
