// to_dot shows each tensor once, changes nothing, and keeps names as text.
#include <tapegrad/tapegrad.hpp>

#include <algorithm>

#include "support/catch.hpp"

namespace tg = tapegrad;

TEST_CASE("to_dot shows ops, shapes, values and gradients", "[dot]") {
  const tg::Tensor x = tg::tensor({1.5, -2.0}).requires_grad_();
  const tg::Tensor square = x * x;
  const tg::Tensor loss = square.sum();
  CHECK_THAT(tg::to_dot(loss), !ContainsSubstring("grad"));

  square.retain_grad();
  loss.backward({.retain_graph = true});
  const std::string dot = tg::to_dot(loss, {{"x", x}});
  CHECK_THAT(dot, StartsWith("digraph") && EndsWith("}\n"));
  CHECK_THAT(dot, ContainsSubstring(R"("sum\n[] float32\nvalue 6.25")"));
  CHECK_THAT(dot, ContainsSubstring(R"("mul\n[2] float32\nvalue 2.25, 4\ngrad 1, 1")"));
  CHECK_THAT(dot, ContainsSubstring(R"("x = leaf\n[2] float32\nvalue 1.5, -2\ngrad 3, -4")"));
  CHECK_THAT(dot, ContainsSubstring("n2 -> n1;\n  n2 -> n1;") && !ContainsSubstring("n3"));

  loss.backward();
  CHECK(x.grad().at({0}) == 6);
  CHECK_THAT(tg::to_dot(loss), ContainsSubstring("retain_graph"));
}

TEST_CASE("to_dot leaves out the elements of a large tensor", "[dot]") {
  const std::string dot = tg::to_dot(tg::zeros({3, 3}));
  CHECK_THAT(dot, ContainsSubstring(R"("constant\n[3, 3] float32")"));
  CHECK_THROWS_AS(tg::to_dot(tg::Tensor()), tg::Error);
}

TEST_CASE("to_dot keeps names as text", "[dot]") {
  const std::string name = "\"]; a -> b\n\\N &lt;";
  const tg::Tensor x = tg::ones({1}).requires_grad_();
  const tg::Tensor y = tg::custom_op(
      name, {x}, [](const tg::Tensors& in) { return 2 * in[0]; },
      [](const tg::Tensors&, const tg::Tensor&, const tg::Tensor& g) {
        return tg::Tensors{2 * g};
      });
  const std::string escaped = R"(\"]; a -> b \\N &amp;lt;)";
  CHECK_THAT(tg::to_dot(y, {{name, y}}), ContainsSubstring('"' + escaped + " = " + escaped));
  CHECK_THAT(tg::to_dot(x, {{"日本 caf\xe9", x}}), ContainsSubstring("日本 caf\ufffd = leaf"));
}

TEST_CASE("to_dot says when an op's other side is a plain number", "[dot]") {
  const tg::Tensor x = tg::ones({1}).requires_grad_();
  CHECK_THAT(tg::to_dot(x - 1), ContainsSubstring("sub (with a number)"));
  CHECK_THAT(tg::to_dot(x - x), !ContainsSubstring("number"));
}

TEST_CASE("to_dot walks a long chain with shared inputs once, without recursion", "[dot]") {
  constexpr int length = 50000;
  tg::Tensor x = tg::zeros({9}).requires_grad_();
  for (int i = 0; i < length; ++i) x = x + x;
  CHECK(std::ranges::count(tg::to_dot(x), '>') == 2 * length);
}
