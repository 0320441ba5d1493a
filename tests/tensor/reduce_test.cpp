// Reductions: accuracy over long axes, and the edges of the number line.
#include <tapegrad/tapegrad.hpp>

#include <cmath>
#include <limits>
#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;

TEST_CASE("a float32 sum of 24 million elements stays accurate along any axis") {
  const tg::Tensor x = tg::full({24'000'000}, 0.1);
  const double element = 0.1F;
  CHECK_THAT(x.sum().item(), WithinRel(24e6 * element, 5e-7));
  CHECK_THAT(x.mean().item(), WithinRel(element, 5e-7));
  CHECK_THAT(x.reshape({-1, 2}).sum(0).at({1}), WithinRel(12e6 * element, 5e-7));
  CHECK_THAT(x.reshape({2, -1, 40}).sum(1).at({1, 39}), WithinRel(3e5 * element, 5e-7));
}

TEST_CASE("each round of a long reduction sees each element once") {
  const tg::Tensor x = tg::randint(-50, 50, {3, 1100, 19});
  const tg::Tensor real = x.to(tg::float32);
  std::vector<double> expected(3 * 19);
  const auto values = x.span<std::int64_t>();
  for (std::size_t i = 0; i < values.size(); ++i)
    expected[i / (1100 * 19) * 19 + i % 19] += values[i];
  CHECK(x.sum(1).to_vector() == expected);
  CHECK(real.sum(1).to_vector() == expected);
  CHECK(real.transpose(1, 2).sum(2).to_vector() == expected);
}

TEST_CASE("a mean does not overflow on the way") {
  const double largest = std::numeric_limits<float>::max();
  CHECK(tg::full({4, 3}, largest).mean(0).at({2}) == largest);
}

TEST_CASE("a NaN anywhere wins max, min and argmax") {
  for (int position = 0; position < 37; ++position) {
    const tg::Tensor x = tg::arange(37, tg::float32);
    x.slice(0, position, position + 1).fill_(std::nan(""));
    CHECK(std::isnan(x.max().item()));
    CHECK(std::isnan(tg::stack({x, x}, 1).min(0).at({1})));
    CHECK(x.argmax(0).item() == position);
  }
}

TEST_CASE("argmax gives the first of tied maxima") {
  const tg::Tensor x = tg::tensor({{-3, -1, -1}, {-2, -5, -1}});
  CHECK(x.argmax(1).to_vector() == std::vector<double>{1, 2});
  CHECK(x.argmax(0, true).shape() == tg::Shape{1, 3});
  CHECK(x.argmax(0).to_vector() == std::vector<double>{1, 0, 0});
}
