// The finding of examples/linear_collapse holds over several seeds.
#include "examples/linear_collapse.hpp"

#include "support/catch.hpp"

TEST_CASE("linear layers equal one layer and miss a circle; a ReLU learns it", "[examples]") {
  const int seed = GENERATE(range(0, 5));
  CAPTURE(seed);
  tg::manual_seed(seed);
  const CircleRun straight = learn_circle(nn::Sequential());
  CHECK(straight.gap < 1e-5);
  CHECK(straight.accuracy < 0.7);
  const CircleRun bent = learn_circle(nn::ReLU());
  CHECK(bent.gap > 1);
  CHECK(bent.accuracy > 0.95);
}
