// The finding of examples/dying_relu holds over several seeds.
#include "examples/dying_relu.hpp"

#include <algorithm>

#include "support/catch.hpp"

namespace {

// Training at a high rate is chaotic, so the findings are about means over seeds.
struct Means {
  double dead = 0;
  double negative = 0;
  double recovered = 0;  // how far the share that is always negative fell from its peak
  double accuracy = 0;
};

Means over_seeds(const char* name, double rate) {
  constexpr int seeds = 8;
  Means means;
  for (int seed = 0; seed < seeds; ++seed) {
    tg::manual_seed(seed);
    const Census census = count_dead_units(name, rate);
    means.dead += census.dead.back() / seeds;
    means.negative += census.negative.back() / seeds;
    means.recovered += (std::ranges::max(census.negative) - census.negative.back()) / seeds;
    means.accuracy += census.accuracy / seeds;
  }
  return means;
}

}  // namespace

TEST_CASE("a high rate kills ReLU units, and those that leak come back", "[examples]") {
  const Means relu = over_seeds("relu", high_rate);
  CHECK(relu.dead > 0.6);
  CHECK(relu.accuracy > 0.9);
  CHECK(over_seeds("relu", gentle_rate).dead < relu.dead - 0.25);
  for (const char* name : {"leaky_relu", "elu", "prelu"}) {
    CAPTURE(name);
    const Means leaking = over_seeds(name, high_rate);
    CHECK(leaking.dead < relu.dead / 2);
    CHECK(leaking.negative < relu.negative - 0.15);
    CHECK(leaking.recovered > relu.recovered);
  }
}
