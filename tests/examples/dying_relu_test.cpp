// The finding of examples/dying_relu holds over several seeds.
#include "examples/dying_relu.hpp"

#include "support/catch.hpp"

TEST_CASE("a high rate kills ReLU units, and spares those that leak", "[examples]") {
  const int seed = GENERATE(range(0, 5));
  const auto dead = [&](const char* name, double rate) {
    tg::manual_seed(seed);
    return count_dead_units(name, rate).dead.back();
  };
  CAPTURE(seed);
  const double relu = dead("relu", high_rate);
  CHECK(relu > 0.5);
  CHECK(dead("relu", gentle_rate) < relu - 0.2);
  CHECK(dead("elu", high_rate) < relu - 0.2);
  CHECK(dead("leaky_relu", high_rate) == 0);
  CHECK(dead("prelu", high_rate) == 0);
}
