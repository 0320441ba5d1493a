// A new activation with a hand-written backward rule. The first rule has a mistake in it: the
// gradient checker finds it, and passes the mended rule to third order.
#include <tapegrad/tapegrad.hpp>

#include <iostream>

namespace tg = tapegrad;
using tg::Tensor;
using tg::Tensors;

namespace {

// A Gaussian bump, y = exp(-x^2).
Tensor bump(const Tensors& in) { return tg::exp(-in[0] * in[0]); }

// A rule gets the inputs, the output y, and the gradient g that arrived at y.
// This one forgets the 2 in the slope of x^2. A network would still train with it, only slower.
Tensors mistaken_rule(const Tensors& in, const Tensor& y, const Tensor& g) {
  return {g * -in[0] * y};
}

// dy/dx = -2 x y. The rule is made of ops, so higher derivatives come with it.
Tensors mended_rule(const Tensors& in, const Tensor& y, const Tensor& g) {
  return {g * -2 * in[0] * y};
}

tg::GradcheckReport check(const tg::BackwardRule& rule) {
  const auto activation = [&](const Tensors& in) { return tg::custom_op("bump", in, bump, rule); };
  return tg::gradcheck(activation, {tg::tensor({-1.5, -0.7, 0.3, 0.9, 2})}, {.order = 3});
}

}  // namespace

int main() {
  std::cout << "With the mistake:\n" << check(mistaken_rule) << "\n\n";
  std::cout << "Mended:\n" << check(mended_rule) << '\n';
}
