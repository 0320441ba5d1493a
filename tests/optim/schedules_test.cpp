// Learning-rate schedules and gradient clipping.
#include <tapegrad/tapegrad.hpp>

#include <cmath>

#include "support/catch.hpp"

namespace tg = tapegrad;
namespace optim = tg::optim;

TEST_CASE("StepLR multiplies the rate every few steps") {
  optim::SGD optimizer({tg::ones({1})}, {.lr = 1});
  optim::StepLR schedule(optimizer, 2, 0.5);
  for (const double expected : {1.0, 1.0, 0.5, 0.5, 0.25}) {
    CHECK(optimizer.lr() == expected);
    schedule.step();
  }
  CHECK_THROWS_AS(optim::StepLR(optimizer, 0), tg::Error);
}

TEST_CASE("CosineAnnealingLR follows a cosine down to eta_min") {
  optim::SGD optimizer({tg::ones({1})}, {.lr = 5});
  optim::CosineAnnealingLR schedule(optimizer, 3, 1);
  for (const double expected : {5, 4, 2, 1}) {
    CHECK_THAT(optimizer.lr(), WithinAbs(expected, 1e-14));
    schedule.step();
  }
  CHECK_THROWS_AS(optim::CosineAnnealingLR(optimizer, 3, -1), tg::Error);
}

TEST_CASE("clipping scales all gradients by their joint norm, however large") {
  const double scale = GENERATE(1.0, 1e30);
  const tg::Tensors parameters = {tg::ones({2}), tg::ones({1}), tg::ones({1})};
  parameters[0].set_grad(tg::tensor({3, -4}) * scale);
  parameters[1].set_grad(tg::tensor({12}) * scale);
  CHECK_THAT(optim::clip_grad_norm_(parameters, 14 * scale), WithinRel(13 * scale, 1e-6));
  CHECK_THAT(optim::clip_grad_norm_(parameters, 1.3), WithinRel(13 * scale, 1e-6));
  CHECK(tg::allclose(parameters[0].grad(), tg::tensor({0.3, -0.4})));
  CHECK(tg::allclose(parameters[1].grad(), tg::tensor({1.2})));
  CHECK_THROWS_AS(optim::clip_grad_norm_(parameters, -1), tg::Error);
}

TEST_CASE("clipping counts a parameter that is listed twice once") {
  const tg::Tensor p = tg::ones({2});
  p.set_grad(tg::tensor({3, 4}));
  CHECK(optim::clip_grad_norm_({p, p}, 1) == 5);
  CHECK(tg::allclose(p.grad(), tg::tensor({0.6, 0.8})));
}

TEST_CASE("clipping reports a norm that is not finite, and changes nothing") {
  const tg::Tensor p = tg::ones({2});
  p.set_grad(tg::tensor({2, GENERATE(INFINITY, NAN)}));
  CHECK_FALSE(std::isfinite(optim::clip_grad_norm_({p}, 1)));
  CHECK(p.grad().at({0}) == 2);
}
