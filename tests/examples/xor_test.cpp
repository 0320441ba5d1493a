// The finding of examples/xor holds from every seed.
#include "examples/xor.hpp"

#include "support/catch.hpp"

TEST_CASE("linear layers stall on XOR, and a PReLU solves it, from 20 seeds of 20", "[examples]") {
  const int seed = GENERATE(range(0, 20));
  CAPTURE(seed);
  tg::manual_seed(seed);
  const nn::PReLU prelu;
  const XorRun bent = learn_xor(prelu);
  CHECK(bent.losses.back() < 1e-4);
  for (int row = 0; row < 4; ++row) {
    CHECK_THAT(bent.predictions[row], WithinAbs((row / 2) ^ (row % 2), 0.02));
  }
  CHECK(prelu.parameters()[0].item() != 0.25);
  CHECK_THAT(learn_xor(nn::Sequential()).losses.back(), WithinAbs(0.25, 1e-4));
}
