// The optimisers, against their textbook formulas written out on one number.
#include <tapegrad/tapegrad.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;
namespace optim = tg::optim;

namespace {

// One parameter and its running averages.
struct Scalar {
  double p = 0;
  double m = 0;
  double s = 0;
  double extra = 0;
};

void textbook_step(const optim::SGDOptions& o, Scalar& x, double g, int t) {
  g += o.weight_decay * x.p;
  x.m = t == 1 ? g : o.momentum * x.m + (1 - o.dampening) * g;
  x.p -= o.lr * (o.nesterov ? g + o.momentum * x.m : x.m);
}

void textbook_step(const optim::AdamOptions& o, Scalar& x, double g, int t) {
  g += o.weight_decay * x.p;
  x.m += (1 - o.betas[0]) * (g - x.m);
  x.s += (1 - o.betas[1]) * (g * g - x.s);
  x.extra = o.amsgrad ? std::max(x.extra, x.s) : x.s;
  const double mean = x.m / (1 - std::pow(o.betas[0], t));
  x.p -= o.lr * mean / (std::sqrt(x.extra / (1 - std::pow(o.betas[1], t))) + o.eps);
}

void textbook_step(const optim::AdamWOptions& o, Scalar& x, double g, int t) {
  x.p -= o.lr * o.weight_decay * x.p;
  textbook_step(optim::AdamOptions{o.lr, o.betas, o.eps, 0, o.amsgrad}, x, g, t);
}

void textbook_step(const optim::RMSpropOptions& o, Scalar& x, double g, int /*t*/) {
  g += o.weight_decay * x.p;
  x.s += (1 - o.alpha) * (g * g - x.s);
  if (o.centered) x.extra += (1 - o.alpha) * (g - x.extra);
  x.m = o.momentum * x.m + g / (std::sqrt(x.s - x.extra * x.extra) + o.eps);
  x.p -= o.lr * x.m;
}

template <class Optimizer, class Options>
void check_against_textbook(const Options& options) {
  for (const tg::DType dtype : {tg::float32, tg::float64}) {
    tg::manual_seed(0);
    const tg::Tensor p = tg::randn({37}, dtype);  // whole batches and a tail
    Optimizer optimizer({p}, options);
    std::vector<Scalar> expected;
    for (const double value : p.to_vector()) expected.push_back({value});
    for (int t = 1; t <= 12; ++t) {
      p.set_grad(tg::randn({37}, dtype));
      optimizer.step();
      for (int i = 0; i < 37; ++i) {
        textbook_step(options, expected[i], (options.maximize ? -1 : 1) * p.grad().at({i}), t);
      }
    }
    for (int i = 0; i < 37; ++i) {
      REQUIRE_THAT(p.at({i}), WithinAbs(expected[i].p, dtype == tg::float32 ? 3e-6 : 1e-14));
    }
  }
}

}  // namespace

TEST_CASE("each optimiser follows its formula, with each option") {
  using namespace optim;
  check_against_textbook<SGD>(SGDOptions{});
  check_against_textbook<SGD>(SGDOptions{0.1, 0.9, 0.3, 0.05, false, true});
  check_against_textbook<SGD>(SGDOptions{0.1, 0.8, 0, 0, true});
  check_against_textbook<Adam>(AdamOptions{});
  check_against_textbook<Adam>(AdamOptions{0.1, {0.8, 0.6}, 0.01, 0.05, true, true});
  check_against_textbook<AdamW>(AdamWOptions{});
  check_against_textbook<AdamW>(AdamWOptions{0.1, {0.8, 0.6}, 0.01, 0.2, true, true});
  check_against_textbook<RMSprop>(RMSpropOptions{});
  check_against_textbook<RMSprop>(RMSpropOptions{0.02, 0.9, 0.01, 0.05, 0.5, true, true});
}

TEST_CASE("Adam's first step is the same size in every tensor, less eps") {
  const tg::Tensor a = tg::zeros({1}, tg::float64).requires_grad_();
  const tg::Tensor b = tg::zeros({1}, tg::float64).requires_grad_();
  optim::Adam optimizer({a, b});
  (a + 1e-6 * b).backward();
  optimizer.step();
  CHECK_THAT(a.item(), WithinRel(-9.9999999e-4, 1e-12));
  CHECK_THAT(b.item(), WithinRel(-9.90099e-4, 1e-7));
}

TEST_CASE("a parameter with no gradient is skipped, and counts its own steps") {
  const tg::Tensor used = tg::zeros({1}).requires_grad_();
  const tg::Tensor late = tg::ones({1}).requires_grad_();
  optim::AdamW optimizer({used, late, late}, {.lr = 0.125, .weight_decay = 1});
  used.sum().backward();
  optimizer.step();
  CHECK(late.item() == 1);
  optimizer.zero_grad();
  CHECK_FALSE(used.grad().defined());
  (used + late).backward();
  optimizer.step();
  CHECK_THAT(late.item(), WithinAbs(0.75, 1e-6));
}

TEST_CASE("a step is a write to saved values") {
  const tg::Tensor w = tg::ones({2}).requires_grad_();
  optim::SGD optimizer({w});
  const tg::Tensor loss = (w * w).sum();
  loss.backward({.retain_graph = true});
  optimizer.step();
  CHECK_THROWS_AS(loss.backward(), tg::Error);
}

TEST_CASE("parameters and gradients may be strided") {
  const tg::Tensor memory = tg::zeros({2, 3});
  const tg::Tensor p = memory.slice(1, 0, 2);
  optim::SGD optimizer({p}, {.lr = 1, .momentum = 0.5});
  p.set_grad(tg::tensor({{1, 2}, {3, 4}}).transpose(0, 1));
  optimizer.step();
  CHECK(memory.to_vector() == std::vector<double>{-1, -3, 0, -2, -4, 0});
}

TEST_CASE("a step that throws changes nothing") {
  const tg::Tensor a = tg::zeros({2});
  const tg::Tensor b = tg::zeros({2});
  optim::SGD optimizer({a, b}, {.lr = 1, .momentum = 0.5});
  b.set_grad(tg::ones({2}));
  optimizer.step();
  b.set_data(tg::zeros({3}));
  a.set_grad(tg::ones({2}));
  b.set_grad(tg::ones({3}));
  CHECK_THROWS_WITH(optimizer.step(), ContainsSubstring("new optimiser"));
  b.set_grad({});
  optimizer.step();
  CHECK(a.at({0}) == -1);
}

TEST_CASE("nothing that belongs to a dead unit becomes subnormal") {
  const auto check = [](const tg::Tensor& p, optim::Optimizer optimizer) {
    p.set_grad(tg::ones({1}));
    bool subnormal = false;
    for (int step = 0; step < 200; ++step) {
      optimizer.step();
      p.set_grad(tg::zeros({1}));
      for (const auto& [name, value] : optimizer.state_dict().tensors) {
        subnormal |= std::fpclassify(static_cast<float>(value.item())) == FP_SUBNORMAL;
      }
      subnormal |= std::fpclassify(p.span<float>()[0]) == FP_SUBNORMAL;
    }
    CHECK_FALSE(subnormal);
    CHECK(std::isfinite(p.item()));
  };
  const tg::Tensor p = tg::ones({1});
  check(p, optim::SGD({p}, {.momentum = 0.5}));
  check(p, optim::Adam({p}, {.betas = {0.6, 0.5}, .eps = 0}));
  check(p, optim::RMSprop({p}, {.alpha = 0.5, .momentum = 0.5, .centered = true}));
  check(p, optim::SGD({p}, {.lr = 0.5, .weight_decay = 1}));
}

TEST_CASE("a NaN gradient is not hidden") {
  const tg::Tensor p = tg::ones({1});
  optim::Adam optimizer({p}, {.weight_decay = 0.1, .amsgrad = true});
  p.set_grad(tg::full({1}, NAN));
  optimizer.step();
  CHECK(std::isnan(p.item()));
}

TEST_CASE("a large update has the same bits at any thread count") {
  const int threads = tg::get_num_threads();
  const auto stepped = [](int count) {
    tg::set_num_threads(count);
    const tg::Tensor p = tg::zeros({100'003});
    p.set_grad(tg::linspace(1e-9, 1e-7, p.numel()));
    optim::Adam({p}).step();
    CHECK(p.max().item() < 0);
    return p.to_vector<float>();
  };
  CHECK((stepped(1) == stepped(3)));
  tg::set_num_threads(threads);
}

TEST_CASE("optimisers refuse bad parameters and options") {
  const tg::Tensor p = tg::ones({1}).requires_grad_();
  CHECK_THROWS_WITH(optim::SGD(tg::Tensors{}), ContainsSubstring("no parameters"));
  CHECK_THROWS_WITH(optim::SGD({p * 2}), ContainsSubstring("detach"));
  CHECK_THROWS_WITH(optim::SGD({tg::arange(2)}), ContainsSubstring("int64"));
  CHECK_THROWS_WITH(optim::SGD({p}, {.lr = -1}), StartsWith("SGD: lr"));
  CHECK_THROWS_WITH(optim::SGD({p}, {.nesterov = true}), ContainsSubstring("momentum"));
  CHECK_THROWS_WITH(optim::Adam({p}, {.betas = {0.9, 1}}), ContainsSubstring("betas"));
  CHECK_THROWS_WITH(optim::AdamW({p}, {.eps = NAN}), StartsWith("AdamW: eps"));
  CHECK_THROWS_WITH(optim::RMSprop({p}, {.alpha = 2}), ContainsSubstring("alpha"));
  CHECK_THROWS_AS(optim::SGD({p}).set_lr(-1), tg::Error);
}
