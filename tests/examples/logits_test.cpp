// The findings of examples/logits.
#include "examples/logits.hpp"

#include <cmath>

#include "support/catch.hpp"

TEST_CASE("ReLU, sigmoid and GELU of five logits match the C library", "[examples]") {
  const Activated table;
  REQUIRE(table.logits.to_vector() == std::vector<double>{-3, -1, 0, 1, 3});
  CHECK(table.relu.to_vector() == std::vector<double>{0, 0, 0, 1, 3});
  for (int i = 0; i < 5; ++i) {
    const double x = table.logits.at({i});
    CHECK_THAT(table.sigmoid.at({i}), WithinRel(1 / (1 + std::exp(-x)), 1e-13));
    CHECK_THAT(table.gelu.at({i}), WithinRel(x * std::erfc(-x / std::sqrt(2.0)) / 2, 1e-13));
  }
}

TEST_CASE("the tanh form of GELU is off by at most 4.73e-4, near 2.7", "[examples]") {
  const int seed = GENERATE(range(0, 5));
  CAPTURE(seed);
  tg::manual_seed(seed);
  const Worst worst = worst_tanh_form_error(4 * tg::randn({10000}, tg::float64));
  CHECK_THAT(worst.error, WithinAbs(4.73e-4, 1e-6));
  CHECK_THAT(std::abs(worst.x), WithinAbs(2.7, 0.02));
}
