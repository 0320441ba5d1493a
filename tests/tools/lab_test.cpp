// The probes measure what they say.
#include <tapegrad/tools/lab/probes.hpp>
#include <tapegrad/tools/lab/problems.hpp>

#include "support/catch.hpp"

namespace tg = tapegrad;

TEST_CASE("derivative gives each order at each element", "[lab]") {
  const tg::Tensor x = tg::tensor({-1, 1}, tg::float64);
  const tg::nn::Softsign f;
  CHECK(tg::lab::derivative(f, x, 0).to_vector() == std::vector{-0.5, 0.5});
  CHECK(tg::lab::derivative(f, x, 1).to_vector() == std::vector{0.25, 0.25});
  CHECK(tg::lab::derivative(f, x, 2).to_vector() == std::vector{0.25, -0.25});
}

TEST_CASE("a unit is dead only if it has no slope in any row", "[lab]") {
  const tg::Tensor x = tg::tensor({{-1, -1, 1, -50}, {-2, 1, 2, -60}});
  CHECK(tg::lab::dead_share(tg::nn::ReLU(), x) == 0.5);
  CHECK(tg::lab::dead_share(tg::nn::ELU(), x) == 0.25);
  CHECK(tg::lab::dead_share(tg::nn::LeakyReLU(), x) == 0);
}

TEST_CASE("the circle holds half the points", "[lab]") {
  tg::manual_seed(0);
  CHECK_THAT(tg::lab::circle(10000).y.mean().item(), WithinAbs(0.5, 0.02));
}
