// The finding of examples/dying_relu holds over several seeds.
#include "examples/dying_relu.hpp"

#include "support/catch.hpp"

TEST_CASE("a high rate kills ReLU units, and spares those that leak", "[examples]") {
  // Training at a high rate is chaotic, so the finding is about the mean over seeds.
  const auto mean_dead = [](const char* name, double rate) {
    constexpr int seeds = 8;
    double sum = 0;
    for (int seed = 0; seed < seeds; ++seed) {
      tg::manual_seed(seed);
      sum += count_dead_units(name, rate).dead.back();
    }
    return sum / seeds;
  };
  const double relu = mean_dead("relu", high_rate);
  CHECK(relu > 0.6);
  CHECK(mean_dead("relu", gentle_rate) < relu - 0.25);
  CHECK(mean_dead("elu", high_rate) < relu / 2);
  CHECK(mean_dead("leaky_relu", high_rate) == 0);
  CHECK(mean_dead("prelu", high_rate) == 0);
}
