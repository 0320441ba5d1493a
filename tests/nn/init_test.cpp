// Initialisers and gains.
#include <tapegrad/tapegrad.hpp>

#include <cmath>
#include <numbers>

#include "support/catch.hpp"

namespace tg = tapegrad;
namespace init = tg::nn::init;

TEST_CASE("each initialiser has its variance and its distribution") {
  tg::manual_seed(0);
  const tg::Tensor w = tg::nn::Linear(400, 100).weight;
  const auto check = [&](double variance, bool uniform) {
    CHECK_THAT((w * w).mean().item(), WithinRel(variance, 0.03));
    CHECK_THAT(w.mean().item(), WithinAbs(0, 0.02 * std::sqrt(variance)));
    CHECK((w.max().item() < 1.001 * std::sqrt(3 * variance)) == uniform);
  };
  init::he_normal_(w);
  check(2.0 / 400, false);
  init::he_uniform_(w, 3);
  check(9.0 / 400, true);
  init::xavier_normal_(w, 2);
  check(8.0 / 500, false);
  init::xavier_uniform_(w);
  check(2.0 / 500, true);
  init::lecun_normal_(w);
  check(1.0 / 400, false);
  init::lecun_uniform_(w.detach().transpose(0, 1));
  check(1.0 / 100, true);
  init::zeros_(w);
  CHECK((w * w).sum().item() == 0);
  CHECK(w.is_leaf());
}

TEST_CASE("initialisers refuse bad arguments") {
  CHECK_THROWS_WITH(init::he_normal_(tg::ones({3})), ContainsSubstring("[out, in]"));
  CHECK_THROWS_WITH(init::uniform_(tg::arange(3)), ContainsSubstring("int64"));
  CHECK_THROWS_AS(init::uniform_(tg::ones({3}), 1, 0), tg::Error);
  CHECK_THROWS_AS(init::he_normal_(tg::ones({3, 3}), -1), tg::Error);
  CHECK_THROWS_AS(init::calculate_gain("rellu"), tg::Error);
  CHECK_THROWS_AS(init::calculate_gain("tanh", 0.1), tg::Error);
}

TEST_CASE("every activation has a gain") {
  for (const auto& activation : tg::nn::activations()) {
    CHECK(init::calculate_gain(activation.name) > 0.5);
  }
  CHECK(init::calculate_gain("tanh") == 5.0 / 3);
  CHECK(init::calculate_gain("leaky_relu", 1) == 1);
  // Closed forms of E[f(z)^2].
  const double pi = std::numbers::pi;
  const double gelu = 1.0 / 3 + 1 / (2 * pi * std::sqrt(3.0));
  const double hardtanh = 1 - std::sqrt(2 / pi) * std::exp(-0.5);
  CHECK_THAT(init::calculate_gain("gelu"), WithinRel(1 / std::sqrt(gelu), 1e-6));
  CHECK_THAT(init::calculate_gain("hardtanh"), WithinRel(1 / std::sqrt(hardtanh), 1e-6));
}
