// The gradient checker on modules.
#include <tapegrad/tapegrad.hpp>

#include "support/catch.hpp"
#include "support/rules.hpp"

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace F = nn::functional;
using tg::Tensor;

namespace {

// Multiplies by a parameter, and gets that parameter's gradient wrong by `error`.
struct Gain : nn::Module {
  Tensor gain;
  double error;
  Gain(int width, double error)
      : gain(register_parameter("gain", tg::ones({width}))), error(error) {}
  [[nodiscard]] Tensor forward(const Tensor& x) const override {
    const auto rule = [&](const Tensor&, const Tensor& g) { return g * (1 + error); };
    return x * with_rule([](const Tensor& w) { return w; }, rule)(gain);
  }
};

// Its buffer changes at each call, and its output with it.
struct Counter : nn::Module {
  Tensor count = register_buffer("count", tg::ones({1}));
  [[nodiscard]] Tensor forward(const Tensor& x) const override {
    count += 1;
    return x * count;
  }
};

}  // namespace

TEST_CASE("gradcheck checks a module in training, and leaves it as it was") {
  tg::manual_seed(0);
  const Counter counter;
  const nn::Sequential model{nn::Linear(3, 4), nn::RReLU(),  nn::Dropout(0.3),
                             counter,          nn::PReLU(4), nn::Tanh()};
  const Tensor x = tg::randn({2, 3});
  model[2].eval();
  model(x).sum().backward();
  const Tensor weight = model.parameters()[0];
  const Tensor gradient = weight.grad();
  const Tensor view = weight.detach();
  const std::vector<double> before = weight.to_vector();
  const Tensor pending = (weight * weight).sum();
  const tg::RandomState random = tg::random_state();

  const auto report = tg::gradcheck(model, x, {.order = 2});
  CHECK(report);
  CHECK_FALSE(report.in_float32);
  CHECK(weight.to_vector() == before);
  CHECK(weight.span<float>().data() == view.span<float>().data());
  CHECK(weight.grad().is_same(gradient));
  CHECK(counter.count.item() == 2);
  CHECK(model[1].is_training());
  CHECK_FALSE(model[2].is_training());
  CHECK_FALSE(x.requires_grad());
  CHECK(tg::random_state() == random);
  CHECK_NOTHROW(pending.backward());
}

TEST_CASE("gradcheck names the parameter whose gradient is wrong") {
  for (const int width : {4, 150}) {
    tg::manual_seed(0);
    const Tensor x = tg::randn({8, 10});
    const Tensor labels = tg::randint(3, {8});
    for (const double error : {0.0, 1e-4}) {
      const nn::Sequential model{nn::Linear(10, width), nn::ReLU(), Gain(width, error),
                                 nn::Linear(width, 3)};
      const auto loss = [&](const tg::Tensors& in) {
        return F::cross_entropy(model(in[0]), in[1]);
      };
      for (const auto& report :
           {tg::gradcheck(model, x), tg::gradcheck(model, loss, {x, labels})}) {
        CHECK_FALSE(report.in_float32);
        INFO(report);
        REQUIRE(report.verdict == (error == 0 ? tg::Verdict::pass : tg::Verdict::fail));
        if (error != 0) CHECK(report.entry->input == "2.gain");
      }
    }
  }
}
