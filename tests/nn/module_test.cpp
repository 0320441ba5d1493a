// Modules: handles, registration, nesting, modes, conversion and printing.
#include <tapegrad/tapegrad.hpp>

#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;
namespace nn = tg::nn;

namespace {

struct Residual : nn::Module {
  nn::Linear inner{3, 3};
  tg::Tensor gain = tg::ones({1});
  Residual() {
    register_module("inner", inner);
    register_parameter("gain", gain);
  }
  [[nodiscard]] tg::Tensor forward(const tg::Tensor& x) const override {
    return x + gain * inner(x);
  }
};

struct Open : nn::Module {
  using Module::register_buffer;
  using Module::register_module;
  using Module::register_parameter;
  [[nodiscard]] tg::Tensor forward(const tg::Tensor& x) const override { return x; }
};

using Names = std::vector<std::string>;

Names names_of(const nn::Module& module) {
  Names names;
  for (const auto& [name, parameter] : module.named_parameters()) names.push_back(name);
  return names;
}

}  // namespace

TEST_CASE("Linear computes x W^T + b from weights within 1 / sqrt(in)") {
  const nn::Linear wide(100, 50);
  CHECK(wide.weight.shape() == tg::Shape{50, 100});
  CHECK_THAT(wide.weight.max().item(), WithinAbs(0.099, 0.00101));
  CHECK_THAT(wide.weight.min().item(), WithinAbs(-0.099, 0.00101));
  CHECK(names_of(nn::Linear(2, 3, false)) == Names{"weight"});
  CHECK_THROWS_WITH(nn::Linear(0, 3), ContainsSubstring("positive"));

  nn::Linear layer(2, 1);
  const tg::NoGrad no_grad;
  layer.weight.copy_(tg::tensor({{2, 3}}));
  layer.bias.fill_(1);
  CHECK(layer(tg::tensor({{10, 100}})).item() == 321);
  layer.weight = tg::ones({1, 2});
  CHECK_THROWS_WITH(layer(tg::ones({1, 2})), ContainsSubstring("copy_"));
}

TEST_CASE("a derived module keeps its forward and its parameters inside a Sequential") {
  nn::Sequential model{nn::Linear(2, 3), Residual()};
  model.add(nn::Linear(3, 1));
  CHECK(names_of(model) == Names{"0.weight", "0.bias", "1.gain", "1.inner.weight", "1.inner.bias",
                                 "2.weight", "2.bias"});
  const auto& residual = model[1].as<Residual>();
  const tg::Tensor x = tg::randn({4, 2});
  const tg::Tensor hidden = model[0](x);
  CHECK(tg::allclose(model(x), model[-1](hidden + residual.inner(hidden))));
  model(x).sum().backward();
  for (const tg::Tensor& parameter : model.parameters()) CHECK(parameter.grad().defined());
  model.zero_grad();
  CHECK_FALSE(residual.gain.grad().defined());

  CHECK_THROWS_WITH(model[3], ContainsSubstring("out of range"));
  CHECK_THROWS_WITH(model[0].as<Residual>(), ContainsSubstring("Linear(2, 3)"));
  CHECK(nn::Sequential{}(x).is_same(x));
}

TEST_CASE("a module cannot lose its forward by being copied as its base class") {
  STATIC_REQUIRE_FALSE(std::is_constructible_v<nn::Module, nn::Linear>);
  struct Derived : nn::Linear {
    Derived() : Linear(1, 1) {}
  };
  const Derived derived;
  const nn::Linear& base = derived;
  CHECK_THROWS_WITH(nn::AnyModule(base), ContainsSubstring("its own type"));
}

TEST_CASE("a copy shares parameters, children and mode") {
  nn::Sequential model{nn::Linear(2, 2)};
  const nn::Sequential copy = model;
  model.add(nn::Dropout(0.5));
  CHECK(copy.size() == 2);
  CHECK(copy.parameters()[0].is_same(model.parameters()[0]));
  CHECK(model.is_training());
  copy.eval();
  CHECK_FALSE(model.is_training());
  CHECK_FALSE(model[1].is_training());
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // see sequential.hpp
TEST_CASE("braces nest a Sequential, and a shared parameter comes once") {
  const nn::Linear shared(2, 2);
  nn::Sequential inner{shared, shared};
  const nn::Sequential outer{inner};
  CHECK(outer.size() == 1);
  CHECK(names_of(outer) == Names{"0.0.weight", "0.0.bias"});
  CHECK(outer.parameter_count() == 6);
  CHECK_THROWS_WITH(inner.add(outer), ContainsSubstring("contain itself"));
  CHECK(inner.size() == 2);
}

TEST_CASE("registration refuses what could not be trained or saved") {
  Open module;
  const tg::Tensor w = module.register_parameter("w", tg::ones({2}));
  CHECK(w.requires_grad());
  CHECK_THROWS_WITH(module.register_module("w", Open()), ContainsSubstring("'w'"));
  CHECK_THROWS_WITH(module.register_parameter("a.b", tg::ones({1})), ContainsSubstring("dot"));
  CHECK_THROWS_WITH(module.register_parameter("v", w * 2), ContainsSubstring("detach"));
  CHECK_THROWS_WITH(module.register_parameter("v", tg::arange(3)), ContainsSubstring("int64"));
  CHECK_THROWS_AS(module.register_parameter("v", tg::Tensor()), tg::Error);
  CHECK_THROWS_WITH(module.register_buffer("v", w), ContainsSubstring("detach"));
  CHECK(names_of(module) == Names{"w"});
}

TEST_CASE("to(dtype) converts in place, and an earlier optimiser goes on training") {
  Open module;
  const tg::Tensor w = module.register_parameter("w", tg::ones({1}));
  const tg::Tensor scale = module.register_buffer("scale", tg::ones({1}));
  const tg::Tensor count = module.register_buffer("count", tg::arange(1));
  tg::optim::SGD optimizer(module.parameters(), {.lr = 0.25, .momentum = 0.5});
  w.sum().backward();
  optimizer.step();
  module.to(tg::float64);
  CHECK(w.grad().dtype() == tg::float64);
  CHECK(scale.dtype() == tg::float64);
  CHECK(count.dtype() == tg::int64);
  optimizer.step();
  CHECK(w.span<double>()[0] == 1 - 0.25 - 0.375);
  CHECK(module.state_dict().tensors.size() == 3);
  CHECK_THROWS_AS(module.to(tg::int64), tg::Error);
}

TEMPLATE_TEST_CASE("dropout follows the mode", "", nn::Dropout, nn::AlphaDropout) {
  tg::manual_seed(0);
  const nn::Sequential model{TestType(0.25)};
  const tg::Tensor x = tg::ones({10'000});
  const tg::Tensor y = model(x);
  CHECK_THAT(tg::eq(y, y.min()).mean().item(), WithinAbs(0.25, 0.02));
  model.eval();
  CHECK(model(x).to_vector() == x.to_vector());
  CHECK_THROWS_AS(TestType(1.5), tg::Error);
}

TEST_CASE("printing lists layers and parameter counts") {
  std::ostringstream text;
  text << nn::Sequential{nn::Linear(2, 3, false), Residual(), nn::Dropout(0.1)};
  CHECK(text.str() ==
        "Sequential, 19 parameters\n"
        "  0: Linear(2, 3, no bias), 6 parameters\n"
        "  1: Residual, 13 parameters\n"
        "    inner: Linear(3, 3), 12 parameters\n"
        "  2: Dropout(0.1)");
}
