// A tall batch of few classes is computed transposed, and must agree with its rows taken singly.
#include <tapegrad/tapegrad.hpp>

#include <limits>

#include "support/catch.hpp"

namespace tg = tapegrad;
namespace F = tg::nn::functional;

TEST_CASE("cross_entropy of a batch is that of each row") {
  const int rows = GENERATE(31, 32, 301);
  const int classes = GENERATE(1, 2, 3, 8, 9);
  const tg::DType dtype = GENERATE(tg::float32, tg::float64);
  const double tolerance = dtype == tg::float32 ? 5e-7 : 1e-15;
  tg::manual_seed(0);
  const tg::Tensor labels = tg::randint(classes, {rows});
  const tg::Tensor unlabelled = tg::ne(labels.unsqueeze(1), tg::arange(classes)).to(dtype);
  const tg::Tensor impossible = unlabelled * (tg::rand({rows, classes}, dtype) < 0.1);
  const tg::Tensor logits = tg::where(impossible, -std::numeric_limits<double>::infinity(),
                                      10 * tg::randn({rows, classes}, dtype))
                                .requires_grad_();
  const tg::Tensor upstream = tg::randn({rows}, dtype);

  const tg::Tensor losses = F::cross_entropy(logits, labels, F::Reduction::none);
  const tg::Tensor weighted = tg::grad(losses, {logits}, {.upstream = upstream})[0];
  const tg::Tensor of_mean = tg::grad(3 * F::cross_entropy(logits, labels), {logits})[0];
  for (int row = 0; row < rows; ++row) {
    CAPTURE(rows, classes, dtype, row);
    const tg::Tensor alone = logits.slice(0, row, row + 1).to(tg::float64);
    const tg::Tensor loss = F::cross_entropy(alone, labels.slice(0, row, row + 1));
    const tg::Tensor slopes = tg::grad(loss, {alone})[0];
    REQUIRE_THAT(losses.at({row}), WithinRel(loss.item(), tolerance));
    for (int i = 0; i < classes; ++i) {
      const double slope = slopes.at({0, i});
      REQUIRE_THAT(weighted.at({row, i}), WithinRel(slope * upstream.at({row}), tolerance));
      REQUIRE_THAT(of_mean.at({row, i}), WithinRel(slope * 3 / rows, tolerance));
    }
  }
}
