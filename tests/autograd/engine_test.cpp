// The tape: accumulation, freeing, writes to saved values, and long chains.
#include <tapegrad/tapegrad.hpp>

#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;
using tg::Tensor;
using Values = std::vector<double>;

namespace {

Tensor variable(double value) { return tg::tensor(value, tg::float64).requires_grad_(); }

}  // namespace

TEST_CASE("a value used twice gets both gradients, and leaves accumulate") {
  const Tensor a = variable(1);
  const Tensor b = a + a;
  (b + b).backward();
  const Tensor first = a.grad();
  (3 * a).backward();
  CHECK(first.item() == 4);
  CHECK(a.grad().item() == 7);
  CHECK_FALSE(b.grad().defined());
}

TEST_CASE("gradients share memory with neither each other nor the upstream") {
  const Tensor a = tg::zeros({2}).requires_grad_();
  const Tensor b = tg::zeros({2}).requires_grad_();
  const Tensor upstream = tg::tensor({1, 2});
  (a + b + a).backward(upstream);
  b.grad() *= 10;
  tg::grad(a + 1, {a}, {.upstream = upstream})[0].fill_(0);
  CHECK(a.grad().to_vector() == Values{2, 4});
  CHECK(upstream.to_vector() == Values{1, 2});
}

TEST_CASE("grad returns what was asked for, and touches no leaf") {
  const Tensor x = variable(3);
  const Tensor unused = variable(1);
  const Tensor inner = x * x;
  const tg::Tensors g = tg::grad(inner * x, {inner, x, unused, x});
  CHECK(tg::stack(g).to_vector() == Values{3, 27, 0, 27});
  CHECK_FALSE(x.grad().defined());
  CHECK(tg::grad(x, {x})[0].item() == 1);
  CHECK(tg::grad(x, {unused})[0].item() == 0);
  CHECK(tg::grad(inner * 2, {inner})[0].item() == 2);  // though inner's own graph is freed
}

TEST_CASE("retain_grad keeps an inner gradient, and detach and NoGrad cut the graph") {
  const Tensor x = variable(3);
  const Tensor inner = 2 * x;
  inner.retain_grad();
  (tg::exp(inner - 6) * x.detach()).backward();
  CHECK(inner.grad().item() == 3);
  CHECK(x.grad().item() == 6);
  const tg::NoGrad no_grad;
  CHECK_FALSE((x * x).requires_grad());
  const tg::EnableGrad recording;
  CHECK((x * x).requires_grad());
}

TEST_CASE("no derivative is silently zero") {
  const Tensor x = variable(3);
  const Tensor constant = x.detach();
  CHECK_THROWS_WITH((constant * 2).backward(), ContainsSubstring("not recorded"));
  CHECK_THROWS_WITH(tg::grad(x * constant, {x, constant}), StartsWith("grad: input 1 requires no"));
  CHECK_THROWS_WITH(tg::stack({x, x}).backward(), ContainsSubstring("sum it"));
  CHECK_THROWS_WITH(x.backward(tg::ones({1}, tg::float64)), ContainsSubstring("output's shape"));

  const Tensor slope = tg::grad(2 * x, {x}, {.create_graph = true})[0];
  slope.backward();
  CHECK(x.grad().item() == 0);
}

TEST_CASE("a second backward is an error unless the graph was retained") {
  const Tensor x = variable(3);
  const Tensor y = x * x;
  y.backward({.retain_graph = true});
  y.backward();
  CHECK_THROWS_WITH(y.backward(), ContainsSubstring("retain_graph"));
  CHECK_THROWS_WITH((y + x).backward(), ContainsSubstring("retain_graph"));
  CHECK(x.grad().item() == 12);
  CHECK(y.item() == 9);
}

TEST_CASE("a write to a saved value is an error, and other writes are not") {
  const Tensor x = tg::ones({2, 2});
  const Tensor w = tg::ones({2, 2}).requires_grad_();
  const Tensor product = (x * w).sum();
  const Tensor sum = (x + w).sum();
  x.transpose(0, 1).slice(0, 0, 1).fill_(5);
  CHECK_THROWS_WITH(product.backward(), StartsWith("backward: a value that mul saved"));
  CHECK_FALSE(w.grad().defined());
  sum.backward();

  const Tensor before_step = (w * w).sum();
  tg::optim::SGD({w}, {.lr = 0.1}).step();
  CHECK_THROWS_WITH(before_step.backward(), ContainsSubstring("optimiser step"));

  const Tensor before_swap = (w * w).sum();
  w.set_data(tg::ones({2, 2}));
  CHECK_THROWS_AS(before_swap.backward(), tg::Error);
}

TEST_CASE("a write that a gradient would depend on is refused") {
  const Tensor x = variable(1);
  CHECK_THROWS_WITH(x += 1, ContainsSubstring("x = x + y"));
  CHECK_THROWS_AS(x.detach() *= x, tg::Error);
  CHECK_THROWS_AS(x.fill_(0), tg::Error);
  CHECK_THROWS_AS(x.detach().copy_(x), tg::Error);
  const tg::NoGrad no_grad;
  CHECK((x -= 3).item() == -2);
}

TEST_CASE("a chain of a million ops overflows no stack, with or without backward") {
  const Tensor x = variable(1);
  for (const bool differentiate : {false, true}) {
    Tensor y = x;
    for (int i = 0; i < 500'000; ++i) y = (y + y) * 0.5;
    if (differentiate) y.backward();
  }
  CHECK(x.grad().item() == 1);
}

TEST_CASE("DetectAnomaly names the first op with a bad value or gradient, and its inputs") {
  const Tensor x = tg::tensor({4, 0}).requires_grad_();
  const tg::DetectAnomaly guard;
  CHECK_THROWS_WITH(tg::exp(tg::log(x - 1.5)),
                    StartsWith("log: its value is not finite") && ContainsSubstring("-1.5"));
  const Tensor y = (tg::sqrt(x * 2) + 1).sum();
  CHECK_THROWS_WITH(y.backward(), StartsWith("sqrt: its gradient is not finite: element 1"));
  (x * x).sum().backward();
  CHECK(x.grad().to_vector() == Values{8, 0});
}

TEST_CASE("asking for a gradient after the forward never gives a part of it") {
  const Tensor a = variable(2);
  const Tensor late = tg::tensor(3, tg::float64);
  const Tensor y = a * late + late * late;
  const Tensor row = late.reshape({1});
  const Tensor joined = tg::cat({row, a.reshape({1}), row, row, row, row}).sum();
  late.requires_grad_();
  row.requires_grad_();
  CHECK_THROWS_WITH(tg::grad(y, {late}), ContainsSubstring("no gradient yet when mul used it"));
  (y + joined).backward();
  CHECK(a.grad().item() == 4);
  CHECK_FALSE(late.grad().defined());
  CHECK_FALSE(row.grad().defined());
}

TEST_CASE("parts of a tensor add their gradients, and touch no gradient that is shared") {
  const Tensor x = tg::zeros({2, 3}).requires_grad_();
  const Tensor other = tg::zeros({2, 3}).requires_grad_();
  const Tensor parts = x.slice(1, 0, 2).sum() + (10 * x.slice(1, 1, 3)).sum() +
                       (100 * x.index_select(1, tg::tensor({2, 2}, tg::int64))).sum();
  const Tensor whole = (x + other).sum();
  (parts + whole).backward({.retain_graph = true});
  (whole + parts).backward();
  CHECK(x.grad().to_vector() == Values{4, 24, 422, 4, 24, 422});
  CHECK(other.grad().to_vector() == Values(6, 2));
}

TEST_CASE("an index that is repeated a million times keeps its gradient's digits") {
  const Tensor x = tg::zeros({2}).requires_grad_();
  (0.1 * x.index_select(0, tg::ones({1000000}, tg::int64))).sum().backward();
  CHECK_THAT(x.grad().at({1}), WithinRel(1e5, 1e-7));
  CHECK(x.grad().at({0}) == 0);
}
