// Ops that users define, and rules that misbehave.
#include <tapegrad/tapegrad.hpp>

#include <memory>
#include <stdexcept>
#include <utility>

#include "support/catch.hpp"

namespace tg = tapegrad;
using tg::Tensor;
using tg::Tensors;

namespace {

Tensor cube(const Tensor& x, tg::BackwardRule rule) {
  return tg::custom_op(
      "cube", {x}, [](const Tensors& in) { return in[0] * in[0] * in[0]; }, std::move(rule));
}

Tensors right_rule(const Tensors& in, const Tensor& /*y*/, const Tensor& g) {
  return {3 * in[0] * in[0] * g};
}

}  // namespace

TEST_CASE("a rule made of ops gives every order") {
  const Tensor x = tg::tensor(2).requires_grad_();
  Tensor derivative = cube(x, right_rule);
  for (const double expected : {12, 12, 6, 0, 0}) {
    derivative = tg::grad(derivative, {x}, {.create_graph = true})[0];
    CHECK(derivative.item() == expected);
  }
}

TEST_CASE("a recorded rule may read numbers only after detach") {
  const Tensor x = tg::tensor(2).requires_grad_();
  const auto slope = [&](bool detach, bool create_graph) {
    const Tensor y = cube(x, [=](const Tensors& in, const Tensor&, const Tensor& g) {
      const double value = (detach ? in[0].detach() : in[0]).item();
      return Tensors{3 * value * value * g};
    });
    return tg::grad(y, {x}, {.create_graph = create_graph})[0].item();
  };
  CHECK_THROWS_WITH(slope(false, true), ContainsSubstring("detach()"));
  CHECK(slope(false, false) == 12);
  CHECK(slope(true, true) == 12);
}

TEST_CASE("a rule that throws changes nothing, and backward can be tried again") {
  const Tensor x = tg::tensor(2).requires_grad_();
  bool broken = true;
  const Tensor y = x + cube(x * 1, [&](const Tensors& in, const Tensor& output, const Tensor& g) {
                     if (broken) throw std::logic_error("mine");
                     return right_rule(in, output, g);
                   });
  CHECK_THROWS_AS(y.backward(), std::logic_error);
  CHECK_FALSE(x.grad().defined());
  CHECK(tg::is_grad_enabled());
  broken = false;
  y.backward();
  CHECK(x.grad().item() == 13);
}

TEST_CASE("what a rule returns is checked") {
  const Tensor x = tg::ones({2}).requires_grad_();
  const auto returning = [&](const Tensors& gradients) {
    cube(x, [=](auto&&...) { return gradients; }).sum().backward();
  };
  CHECK_THROWS_WITH(returning({}), StartsWith("cube: the rule gave 0 gradients"));
  CHECK_THROWS_WITH(returning({Tensor()}), ContainsSubstring("no gradient for input 0"));
  CHECK_THROWS_WITH(returning({tg::ones({3, 2})}), ContainsSubstring("[3, 2]"));
  CHECK_THROWS_WITH(returning({tg::ones({2}, tg::float64)}), ContainsSubstring("float64"));
  CHECK_THROWS_WITH(tg::custom_op(
                        "scaled", {x}, [&](const Tensors& in) { return in[0] * x; }, right_rule),
                    ContainsSubstring("not an input"));
}

TEST_CASE("a rule may run a backward pass of its own, over nodes of the outer one") {
  const Tensor x = tg::tensor(2).requires_grad_();
  const Tensor inner = x * x;
  const Tensor y = cube(inner, [](const Tensors& in, const Tensor&, const Tensor& g) {
    const tg::EnableGrad recording;
    return tg::grad(in[0] * in[0] * in[0], in, {.upstream = g});
  });
  (y + inner).backward();
  CHECK(x.grad().item() == 6 * 32 + 4);
}

TEST_CASE("a rule's captures are freed by backward, or with the last handle") {
  const Tensor x = tg::tensor(2).requires_grad_();
  const auto token = std::make_shared<int>();
  const auto rule = [&] {
    return [token](const Tensors& in, const Tensor& y, const Tensor& g) {
      return right_rule(in, y, g);
    };
  };
  Tensor y = cube(x, rule());
  CHECK(token.use_count() == 2);
  y.backward();
  CHECK(token.use_count() == 1);
  y = tg::grad(cube(x, rule()) * x, {x}, {.create_graph = true})[0];
  y = Tensor();
  CHECK(token.use_count() == 1);
}

TEST_CASE("a rule's g is its own, to overwrite or to read as a span") {
  const Tensor x = tg::ones({2, 2}).requires_grad_();
  const Tensor other = tg::ones({2, 2}).requires_grad_();
  const Tensor y = cube(x, [](const Tensors&, const Tensor&, const Tensor& g) {
    CHECK(g.span<float>().size() == 4);
    return Tensors{g *= 3};
  });
  const Tensor upstream = tg::ones({2, 2}).transpose(0, 1);
  (y + other).backward(upstream);
  CHECK(x.grad().sum().item() == 12);
  CHECK(other.grad().sum().item() == 4);
  CHECK(upstream.sum().item() == 4);
}

TEST_CASE("neither a forward nor a rule may write to what the op saves") {
  const Tensor x = tg::tensor(2).requires_grad_();
  const auto in_place = [](const Tensors& in) { return in[0] *= in[0]; };
  CHECK_THROWS_WITH(tg::custom_op("square", {x}, in_place, right_rule),
                    StartsWith("square: the forward wrote"));
  const auto over_input = [](const Tensors& in, const Tensor&, const Tensor& g) {
    return Tensors{in[0] *= g};
  };
  const auto over_output = [](const Tensors&, const Tensor& y, const Tensor& g) {
    return Tensors{y *= g};
  };
  CHECK_THROWS_WITH(cube(x, over_input).backward(), StartsWith("cube: the rule wrote"));
  CHECK_THROWS_WITH(cube(x, over_output).backward(), StartsWith("cube: the rule wrote"));
  CHECK_FALSE(x.grad().defined());
}
