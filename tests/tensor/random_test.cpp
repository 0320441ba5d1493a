// Random numbers: their distributions, and that a seed decides them.
#include <tapegrad/tapegrad.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;

namespace {

// Kolmogorov and Smirnov's statistic. It exceeds 2 for one true sample in 1,500.
template <class Cumulative>
double distance_from(const tg::Tensor& sample, const Cumulative& cumulative) {
  std::vector<double> values = sample.to_vector();
  std::sort(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  double distance = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    distance = std::max(distance, std::abs(cumulative(values[i]) - (i + 0.5) / count));
  }
  return distance * std::sqrt(count);
}

}  // namespace

TEST_CASE("rand is uniform and randn is normal, with no link between neighbours") {
  const tg::DType dtype = GENERATE(tg::float32, tg::float64);
  constexpr int count = 100'000;
  tg::manual_seed(1);
  CHECK(distance_from(tg::rand({count}, dtype), [](double x) { return x; }) < 2);
  const tg::Tensor normal = tg::randn({count}, dtype);
  CHECK(distance_from(normal, [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }) <
        2);
  CHECK_THAT(tg::pow(normal, 4).mean().item(), WithinAbs(3, 0.15));
  for (const int lag : {1, 16, 32, 64}) {
    const tg::Tensor products = normal.slice(0, lag, count) * normal.slice(0, 0, count - lag);
    CHECK_THAT(products.mean().item(), WithinAbs(0, 0.015));
  }
}

TEST_CASE("randint covers its range evenly, and randperm every order") {
  tg::manual_seed(2);
  const tg::Tensor dice = tg::randint(-2, 4, {60'000});
  for (int face = -2; face < 4; ++face)
    CHECK_THAT(tg::eq(dice, face).sum().item(), WithinAbs(10'000, 400));
  CHECK_THROWS_AS(tg::randint(0, {1}), tg::Error);

  std::array<int, 9> orders{};
  for (int trial = 0; trial < 6000; ++trial) {
    const std::vector<int> order = tg::randperm(3).to_vector<int>();
    REQUIRE(std::ranges::is_permutation(order, std::array{0, 1, 2}));
    ++orders[3 * order[0] + order[1]];
  }
  for (const int order : {1, 2, 3, 5, 6, 7}) CHECK_THAT(orders[order], WithinAbs(1000, 130));
}

TEST_CASE("a saved state replays, and each draw moves on") {
  const tg::RandomState state = tg::random_state();
  const std::vector<double> first = tg::randn({5}).to_vector();
  CHECK(tg::randn({5}).to_vector() != first);
  tg::set_random_state(state);
  CHECK(tg::randn({5}).to_vector() == first);
}

// Seeds and checkpoints that users hold depend on these bits.
TEST_CASE("a seed gives the same bits on every machine") {
  tg::manual_seed(7);
  std::uint64_t digest = 0;
  for (const tg::Tensor& sample :
       {tg::rand({999}), tg::randn({999}), tg::randn({999}, tg::float64), tg::randperm(99)}) {
    for (const double value : sample.to_vector())
      digest = digest * 1'000'003 + std::bit_cast<std::uint64_t>(value);
  }
  CHECK(digest == 0x0a7f4196ed9272adU);
}
