// The activations' conventions: known values, kinks, limits, NaN, parameters and modules.
// Their errors in ULPs are measured in tests/accuracy.
#include <tapegrad/tapegrad.hpp>

#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace F = tg::nn::functional;

namespace {

using tg::Tensor;
using Function = std::function<Tensor(const Tensor&)>;
using Numbers = std::vector<double>;
constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// The derivative of the given order at each x. Order 0 is the value.
Numbers derivatives(const Function& f, const Numbers& xs, int order, tg::DType dtype) {
  const Tensor x = tg::from_vector(xs, {-1}, dtype).requires_grad_();
  Tensor y = f(x);
  for (int n = 1; n <= order; ++n) y = tg::grad(y.sum(), {x}, {.create_graph = n < order})[0];
  return y.to_vector();
}

double derivative(const Function& f, double x, int order, tg::DType dtype = tg::float64) {
  return derivatives(f, {x}, order, dtype)[0];
}

std::vector<std::string> pointwise_names() {
  std::vector<std::string> names;
  for (const auto& info : nn::activations()) {
    if (info.pointwise) names.push_back(info.name);
  }
  return names;
}

}  // namespace

TEST_CASE("activations are right in their tails") {
  const auto near = [](double truth) { return WithinRel(truth, 5e-7); };
  CHECK_THAT(derivative(F::gelu, -6, 0, tg::float32), near(-5.9195258702e-9));
  CHECK_THAT(derivative(F::gelu, -6, 1, tg::float32), near(-3.5468709454e-8));
  CHECK_THAT(derivative(F::gelu_tanh, -6, 0), WithinRel(-8.4396467008e-11, 1e-10));
  CHECK(derivative(F::gelu_tanh, 2e19, 1, tg::float32) == 1);
  CHECK_THAT(derivative(F::sigmoid, 20, 1, tg::float32), near(2.0611536139e-9));
  CHECK_THAT(derivative(F::sigmoid, -80, 1, tg::float32), near(1.8048513878e-35));
  CHECK_THAT(derivative(F::silu, -709, 1), WithinRel(-8.6148077144138353e-306, 1e-15));
  CHECK(derivative(nn::Softplus(5), 20, 0) == 20);
  CHECK(derivative(nn::Softplus(5), 20, 1) == 1);
  CHECK_THAT(derivative(F::mish, -17, 0), WithinRel(-7.0378939763e-7, 1e-10));
  CHECK_THAT(derivative(F::mish, -17, 1), WithinRel(-6.6239000673e-7, 1e-10));
  CHECK(derivative(nn::ELU(), 100, 1, tg::float32) == 1);
  CHECK_THAT(derivative(nn::ELU(-2), -1, 1), WithinRel(-0.73575888234288464, 1e-15));
  CHECK_THAT(derivative(F::log_sigmoid, 40, 2), WithinRel(-4.248354255291589e-18, 1e-14));
}

TEST_CASE("the slope at a kink is PyTorch's") {
  const auto dtype = GENERATE(tg::float32, tg::float64);
  const auto slopes = [=](const Function& f, const Numbers& xs) {
    return derivatives(f, xs, 1, dtype);
  };
  CHECK(slopes(F::relu, {0, -0.0}) == Numbers{0, 0});
  CHECK(slopes(F::relu6, {0, 6}) == Numbers{0, 0});
  CHECK(slopes(nn::Hardtanh(), {-1, 1}) == Numbers{0, 0});
  CHECK(slopes(F::hardsigmoid, {-3, 3}) == Numbers{0, 0});
  CHECK(slopes(F::hardswish, {-3, 3}) == Numbers{0, 1});
  CHECK(slopes(nn::Threshold(2, 5), {2}) == Numbers{0});
  CHECK(slopes(nn::Hardshrink(), {-0.5, 0.5}) == Numbers{0, 0});
  CHECK(slopes(nn::Softshrink(), {-0.5, 0.5}) == Numbers{0, 0});
  CHECK(slopes(nn::LeakyReLU(0.25), {0}) == Numbers{0.25});
  CHECK(slopes(nn::ELU(0.75), {0}) == Numbers{0.75});
  CHECK(slopes(nn::CELU(0.75), {0}) == Numbers{1});
  CHECK(slopes(F::selu, {0})[0] == Approx(1.7580993408));

  CHECK(derivative(nn::Threshold(2, 5), 2, 0, dtype) == 5);
  CHECK(derivatives(nn::Hardshrink(), {-0.5, 0.5}, 0, dtype) == Numbers{0, 0});
  CHECK(derivative(F::hardswish, -1.5, 0, dtype) == -0.375);
  CHECK(derivative(nn::Softplus(2, 1), 0.5, 0, dtype) == Approx(0.65663084));
}

TEST_CASE("at the infinities, values and derivatives are their limits") {
  struct Limits {
    Numbers values;
    Numbers slopes;
  };
  const Limits like_relu{{0, inf}, {0, 1}};
  const Limits like_tanh{{-1, 1}, {0, 0}};
  const Limits like_identity{{-inf, inf}, {1, 1}};
  const std::map<std::string, Limits> others = {
      {"relu6", {{0, 6}, {0, 0}}},
      {"leaky_relu", {{-inf, inf}, {0.01, 1}}},
      {"elu", {{-1, inf}, {0, 1}}},
      {"celu", {{-1, inf}, {0, 1}}},
      {"selu", {{-1.7580993408473768, inf}, {0, 1.0507009873554805}}},
      {"sigmoid", {{0, 1}, {0, 0}}},
      {"hardsigmoid", {{0, 1}, {0, 0}}},
      {"log_sigmoid", {{-inf, 0}, {1, 0}}},
      {"tanh", like_tanh},
      {"softsign", like_tanh},
      {"hardtanh", like_tanh},
      {"hardshrink", like_identity},
      {"softshrink", like_identity},
      {"tanhshrink", like_identity}};

  const auto dtype = GENERATE(tg::float32, tg::float64);
  const auto check = [=](const nn::AnyModule& f, const Limits& limits) {
    const auto rounded = [=](const Numbers& xs) {
      return tg::from_vector(xs).to(dtype).to_vector();
    };
    CAPTURE(f.describe(), dtype);
    CHECK(derivatives(f, {-inf, inf}, 0, dtype) == rounded(limits.values));
    CHECK(derivatives(f, {-inf, inf}, 1, dtype) == rounded(limits.slopes));
    CHECK(derivatives(f, {-inf, inf}, 2, dtype) == Numbers{0, 0});
    CHECK(derivatives(f, {-inf, inf}, 3, dtype) == Numbers{0, 0});
  };
  for (const std::string& name : pointwise_names()) {
    check(nn::activation(name), others.contains(name) ? others.at(name) : like_relu);
  }
  check(nn::LeakyReLU(0), like_relu);
  check(nn::Hardtanh(0, inf), like_relu);
  check(nn::ELU(1e38), {{-1e38, inf}, {0, 1}});
  check(nn::CELU(0.5), {{-0.5, inf}, {0, 1}});
  check(nn::Softplus(0.7, inf), like_relu);
  check(nn::Softplus(1e-44), like_relu);
  check(nn::Softplus(-2), {{-inf, 0}, {1, 0}});
  CHECK(derivatives(nn::CELU(-2), {-inf, inf}, 0, dtype) == Numbers{-inf, inf});
}

TEST_CASE("a result depends on neither the position nor the neighbours, and NaN gives NaN") {
  const auto dtype = GENERATE(tg::float32, tg::float64);
  std::vector<nn::AnyModule> all = {nn::ELU(0.7), nn::CELU(0.7), nn::Softplus(0.7)};
  for (const std::string& name : pointwise_names()) all.push_back(nn::activation(name));
  for (const nn::AnyModule& f : all) {
    for (const int order : {0, 1}) {
      CAPTURE(f.describe(), dtype, order);
      const double alone = derivative(f, -0.7, order, dtype);
      int wrong = 0;
      for (std::size_t length = 1; length <= 35; ++length) {
        Numbers xs(length, not_a_number);
        xs[length * 5 / 7] = -0.7;
        const Numbers ys = derivatives(f, xs, order, dtype);
        for (std::size_t i = 0; i < length; ++i) {
          wrong += std::isnan(xs[i]) ? !std::isnan(ys[i]) : ys[i] != alone;
        }
      }
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("every way to a value or a slope gives the same bits") {
  const Tensor x = (3 * tg::randn({7, 11})).transpose(0, 1).requires_grad_();
  const Tensor g = tg::randn({7, 11}).transpose(0, 1);
  for (const std::string& name : pointwise_names()) {
    CAPTURE(name);
    const Tensor y = nn::activation(name)(x);
    CHECK(y.to_vector() == nn::activation(name)(x.detach().clone()).to_vector());
    const Numbers first = tg::grad(y, {x}, {.upstream = g, .retain_graph = true})[0].to_vector();
    CHECK(first == tg::grad(y, {x}, {.upstream = g, .retain_graph = true})[0].to_vector());
    CHECK(first == tg::grad(y, {x}, {.upstream = g, .create_graph = true})[0].to_vector());
  }
}

TEST_CASE("the softmax family gives a large tensor the same results as its parts") {
  const int dim = GENERATE(0, 1);
  const Tensor x = tg::randn({1040, 1024}, tg::float64).requires_grad_();
  const Tensor g = tg::randn(x.shape(), tg::float64);
  const auto part = [=](const Tensor& t) { return t.detach().slice(1 - dim, 1001, 1004); };
  for (const auto f : {F::softmax, F::log_softmax}) {
    const Tensor y = f(x, dim);
    const Tensor some = part(x).requires_grad_();
    CHECK(part(y).to_vector() == f(some, dim).to_vector());
    CHECK(part(tg::grad(y, {x}, {.upstream = g})[0]).to_vector() ==
          tg::grad(f(some, dim), {some}, {.upstream = part(g)})[0].to_vector());
  }
}

TEST_CASE("a tensor too large for any cache gets the same results as its parts") {
  const Tensor x = tg::linspace(-9, 9, 2'100'003, tg::float64).requires_grad_();
  const Tensor g = tg::linspace(1, 2, x.numel(), tg::float64);
  for (const Function& f : {Function(F::relu), Function(F::sigmoid)}) {
    const Tensor y = f(x);
    const Tensor dx = tg::grad(y, {x}, {.upstream = g})[0];
    for (const int start : {0, 1'049'000, 2'098'000}) {
      const auto part = [=](const Tensor& t) { return t.detach().slice(0, start, start + 3000); };
      const Tensor some = part(x).requires_grad_();
      CHECK(part(y).to_vector() == f(some).to_vector());
      CHECK(part(dx).to_vector() ==
            tg::grad(f(some), {some}, {.upstream = part(g)})[0].to_vector());
    }
  }
}

TEST_CASE("slopes kept from the forward pass of a long tensor are those computed again") {
  const auto dtype = GENERATE(tg::float32, tg::float64);
  Numbers xs = (4 * tg::randn({70'001})).to_vector();
  const Numbers special = {not_a_number, inf, -inf, 0, 0.5, 1, -3, 6};
  for (std::size_t i = 0; i < xs.size(); i += 7) xs[i] = special[i % special.size()];
  const Tensor x = tg::from_vector(xs, {-1}, dtype).requires_grad_();
  const Tensor g = 1 / tg::randint(5, x.shape(), dtype);  // Some are infinite.
  const auto marking_nan = [](const Tensor& t) { return tg::where(tg::eq(t, t), t, 12345); };
  for (const std::string& name : pointwise_names()) {
    CAPTURE(name);
    const Tensor y = nn::activation(name)(x);
    const Tensor kept = tg::grad(y, {x}, {.upstream = g, .retain_graph = true})[0];
    const Tensor again = tg::grad(y, {x}, {.upstream = g})[0];
    CHECK(tg::ne(marking_nan(kept), marking_nan(again)).sum().item() == 0);
  }
}

TEST_CASE("a flat piece stops an infinite gradient") {
  const auto root_of_relu = [](const Tensor& x) { return tg::sqrt(F::relu(x)); };
  CHECK(derivatives(root_of_relu, {-1, 0, 4}, 1, tg::float32) == Numbers{0, 0, 0.25});
}

TEST_CASE("invalid parameters are errors that name them") {
  const Tensor x = tg::ones({2});
  CHECK_THROWS_WITH(F::celu(x, 0), "celu: got alpha = 0, but needs a finite alpha other than 0");
  CHECK_THROWS_WITH(F::celu(x, 1e-60), EndsWith("once rounded to float32"));
  CHECK_NOTHROW(F::celu(x.to(tg::float64), 1e-60));
  CHECK_THROWS_WITH(F::softplus(x, 0), StartsWith("softplus: got beta = 0"));
  CHECK_THROWS_WITH(F::hardtanh(x, 2, 1),
                    "hardtanh: got min = 2 and max = 1, but needs min <= max");
  CHECK_THROWS_AS(F::hardshrink(x, -1), tg::Error);
  CHECK_THROWS_AS(F::softshrink(x, -1), tg::Error);
  CHECK_THROWS_AS(F::elu(x, 1e60), tg::Error);
  CHECK_THROWS_AS(nn::CELU(0), tg::Error);
  CHECK_THROWS_AS(nn::RReLU(0.5, 0.1), tg::Error);
  CHECK_THROWS_AS(nn::PReLU(0), tg::Error);
  for (const auto& info : nn::activations()) {
    if (!info.parameters.empty())
      CHECK_THROWS_AS(nn::activation(info.name, {not_a_number}), tg::Error);
  }
  CHECK_THROWS_WITH(F::relu(tg::arange(3)), ContainsSubstring("to(float32)"));
  CHECK_THROWS_AS(F::relu(Tensor()), tg::Error);
}

TEST_CASE("a function, its module and its name agree, defaults included") {
  const Tensor x = tg::linspace(-25, 25, 200).reshape({20, 10});
  std::size_t count = 0;
  const auto check = [&](const char* name, const nn::AnyModule& module, const Tensor& expected) {
    CAPTURE(name);
    const nn::AnyModule named = nn::activation(name);
    module.eval();
    named.eval();
    CHECK(module(x).to_vector() == expected.to_vector());
    CHECK(named(x).to_vector() == expected.to_vector());
    CHECK(named.describe() == module.describe());
    ++count;
  };
  check("relu", nn::ReLU(), F::relu(x));
  check("relu6", nn::ReLU6(), F::relu6(x));
  check("leaky_relu", nn::LeakyReLU(), F::leaky_relu(x));
  check("elu", nn::ELU(), F::elu(x));
  check("selu", nn::SELU(), F::selu(x));
  check("celu", nn::CELU(), F::celu(x));
  check("gelu", nn::GELU(), F::gelu(x));
  check("gelu_tanh", nn::GELUTanh(), F::gelu_tanh(x));
  check("silu", nn::SiLU(), F::silu(x));
  check("mish", nn::Mish(), F::mish(x));
  check("sigmoid", nn::Sigmoid(), F::sigmoid(x));
  check("log_sigmoid", nn::LogSigmoid(), F::log_sigmoid(x));
  check("tanh", nn::Tanh(), F::tanh(x));
  check("softplus", nn::Softplus(), F::softplus(x));
  check("softsign", nn::Softsign(), F::softsign(x));
  check("hardtanh", nn::Hardtanh(), F::hardtanh(x));
  check("hardsigmoid", nn::Hardsigmoid(), F::hardsigmoid(x));
  check("hardswish", nn::Hardswish(), F::hardswish(x));
  check("threshold", nn::Threshold(1, 0), F::threshold(x, 1, 0));
  check("hardshrink", nn::Hardshrink(), F::hardshrink(x));
  check("softshrink", nn::Softshrink(), F::softshrink(x));
  check("tanhshrink", nn::Tanhshrink(), F::tanhshrink(x));
  check("softmax", nn::Softmax(-1), F::softmax(x, 1));
  check("log_softmax", nn::LogSoftmax(-1), F::log_softmax(x, 1));
  check("softmin", nn::Softmin(-1), F::softmin(x, 1));
  check("glu", nn::GLU(), F::glu(x));
  check("prelu", nn::PReLU(), F::leaky_relu(x, 0.25));
  check("rrelu", nn::RReLU(), F::rrelu(x));
  CHECK(count == nn::activations().size());
}

TEST_CASE("an activation made by name takes parameters") {
  CHECK(nn::activation("leaky_relu", {0.2}).describe() == "LeakyReLU(0.2)");
  CHECK(nn::activation("softplus", {2}).describe() == "Softplus(2, 20)");
  CHECK(nn::activation("softmax", {0}).describe() == "Softmax(0)");
  CHECK(nn::activation("prelu", {3, 0.5}).parameters()[0].to_vector() == Numbers(3, 0.5));
  CHECK_THROWS_WITH(nn::activation("swish"), ContainsSubstring("silu"));
  CHECK_THROWS_WITH(nn::activation("relu", {1}), ContainsSubstring("relu takes 0"));
  CHECK_THROWS_AS(nn::activation("softmax", {0.5}), tg::Error);
}

TEST_CASE("RReLU follows the module's mode") {
  const nn::RReLU rrelu;
  const Tensor x = tg::full({64}, -1, tg::float64);
  CHECK(rrelu(x).to_vector() != rrelu(x).to_vector());
  rrelu.eval();
  CHECK(rrelu(x).at({0}) == Approx(-11.0 / 48));
}

TEST_CASE("activations take rank 0 and empty tensors") {
  CHECK(F::sigmoid(tg::tensor(0)).item() == 0.5);
  const Tensor nothing = tg::zeros({0, 3}).requires_grad_();
  F::gelu(nothing).sum().backward();
  CHECK(nothing.grad().shape() == tg::Shape{0, 3});
}
