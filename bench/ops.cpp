// Single ops on [rows, 128] inputs. A case is named group/op/elements/dtype.
#include <functional>
#include <memory>

#include "cases.hpp"
#include "library.hpp"

namespace {

using X = const tg::Tensor&;
using Op = std::function<tg::Tensor(X)>;
constexpr std::int64_t columns = 128;

// The cases at one size and dtype.
class Cases {
 public:
  Cases(const Filter& filter, std::int64_t rows, tg::DType dtype)
      : rows(rows), dtype(dtype), filter_(filter) {}

  const std::int64_t rows;
  const tg::DType dtype;

  tg::Tensor input() const { return tg::randn({rows, columns}, dtype) * 2; }

  // Times the function that `prepare` returns. A case that is not wanted prepares nothing.
  template <class Prepare>
  void prepared(const std::string& name, const Prepare& prepare) const {
    const std::string full =
        name + "/" + std::to_string(rows * columns) + (dtype == tg::float32 ? "/f32" : "/f64");
    if (filter_.wants(full)) time_case(full, prepare());
  }

  void forward(const std::string& name, const Op& op) const {
    prepared(name, [&] { return [&op, x = input()] { return op(x); }; });
  }

  void forward_and_backward(const std::string& name, const Op& op) const {
    prepared(name, [&] { return with_backward(op, input()); });
  }

  // The same for an op on two tensors. `make` gives both, and the first gets a gradient.
  void pair(const std::string& name, const std::function<tg::Tensors()>& make,
            const std::function<tg::Tensor(X, X)>& op) const {
    prepared(name, [&] {
      const tg::Tensors both = make();
      return with_backward([&op, other = both[1]](X x) { return op(x, other); }, both[0]);
    });
  }

 private:
  std::function<void()> with_backward(const Op& op, X x) const {
    x.requires_grad_();
    const tg::Tensor upstream = tg::randn(op(x).shape(), dtype);
    return [op, x, upstream] { static_cast<void>(tg::grad(op(x), {x}, {.upstream = upstream})); };
  }

  const Filter& filter_;
};

void time_activations(const Cases& cases) {
  const tg::Tensor slopes = tg::randn({columns}, cases.dtype);
  const std::vector<std::pair<std::string, Op>> activations = {
      {"relu", [](X x) { return F::relu(x); }},
      {"relu6", [](X x) { return F::relu6(x); }},
      {"leaky_relu", [](X x) { return F::leaky_relu(x, 0.01); }},
      {"elu", [](X x) { return F::elu(x, 1.0); }},
      {"celu", [](X x) { return F::celu(x, 1.0); }},
      {"selu", [](X x) { return F::selu(x); }},
      {"gelu", [](X x) { return F::gelu(x); }},
      {"gelu_tanh", [](X x) { return F::gelu_tanh(x); }},
      {"silu", [](X x) { return F::silu(x); }},
      {"mish", [](X x) { return F::mish(x); }},
      {"sigmoid", [](X x) { return F::sigmoid(x); }},
      {"log_sigmoid", [](X x) { return F::log_sigmoid(x); }},
      {"softplus", [](X x) { return F::softplus(x, 1.0, 20.0); }},
      {"tanh", [](X x) { return F::tanh(x); }},
      {"hardtanh", [](X x) { return F::hardtanh(x, -1.0, 1.0); }},
      {"softsign", [](X x) { return F::softsign(x); }},
      {"hardsigmoid", [](X x) { return F::hardsigmoid(x); }},
      {"hardswish", [](X x) { return F::hardswish(x); }},
      {"threshold", [](X x) { return F::threshold(x, 0.0, -1.0); }},
      {"tanhshrink", [](X x) { return F::tanhshrink(x); }},
      {"hardshrink", [](X x) { return F::hardshrink(x, 0.5); }},
      {"softshrink", [](X x) { return F::softshrink(x, 0.5); }},
      {"softmax", [](X x) { return F::softmax(x, -1); }},
      {"log_softmax", [](X x) { return F::log_softmax(x, -1); }},
      {"softmin", [](X x) { return F::softmin(x, 0); }},
      {"glu", [](X x) { return F::glu(x, -1); }},
      {"prelu", [&](X x) { return F::prelu(x, slopes); }},
      {"rrelu", [](X x) { return F::rrelu(x, 0.125, 0.333, true); }},
  };
  for (const auto& [name, op] : activations) cases.forward_and_backward("act/" + name, op);
}

void time_basic_ops(const Cases& cases) {
  const tg::Tensor row = tg::randn({columns}, cases.dtype);
  const tg::Tensor column = tg::randn({cases.rows, 1}, cases.dtype);
  cases.forward_and_backward("op/times_row", [&](X x) { return x * row; });
  cases.forward_and_backward("op/times_column", [&](X x) { return x * column; });
  cases.forward_and_backward("op/sum_rows", [](X x) { return x.sum(0); });
  cases.forward_and_backward("op/mean_columns", [](X x) { return x.mean(1); });
  cases.forward_and_backward("op/gram", [](X x) { return tg::matmul(x.transpose(0, 1), x); });
}

void time_losses(const Cases& cases) {
  const auto uniform = [&] { return tg::rand({cases.rows, columns}, cases.dtype); };
  const auto values = [&] { return tg::Tensors{cases.input(), uniform()}; };
  const auto chances = [&] { return tg::Tensors{uniform(), uniform()}; };
  const auto labels = [&] {
    return tg::Tensors{cases.input(), tg::randint(columns, {cases.rows})};
  };
  cases.pair("loss/mse", values, [](X x, X y) { return F::mse_loss(x, y); });
  cases.pair("loss/l1", values, [](X x, X y) { return F::l1_loss(x, y); });
  cases.pair("loss/huber", values, [](X x, X y) { return F::huber_loss(x, y); });
  cases.pair("loss/nll", labels, [](X x, X y) { return F::nll_loss(x, y); });
  cases.pair("loss/cross_entropy", labels, [](X x, X y) { return F::cross_entropy(x, y); });
  cases.pair("loss/bce", chances, [](X x, X y) { return F::binary_cross_entropy(x, y); });
  cases.pair("loss/bce_with_logits", values,
             [](X x, X y) { return F::binary_cross_entropy_with_logits(x, y); });
}

// One update of one parameter. `make` gives the optimiser for it.
template <class Make>
void time_optimiser(const Cases& cases, const std::string& name, const Make& make) {
  cases.prepared("optim/" + name, [&] {
    const tg::Tensor weight = cases.input().requires_grad_();
    (weight * cases.input()).sum().backward();
    using Optimiser = decltype(make(tg::Tensors{}));
    const std::shared_ptr<Optimiser> optimizer(new Optimiser(make(tg::Tensors{weight})));
    return [optimizer] { optimizer->step(); };
  });
}

void time_optimisers(const Cases& cases) {
  using All = const tg::Tensors&;
  namespace optim = tg::optim;
  time_optimiser(cases, "sgd", [](All all) { return optim::SGD(all, {.lr = 1e-5}); });
  time_optimiser(cases, "momentum",
                 [](All all) { return optim::SGD(all, {.lr = 1e-5, .momentum = 0.9}); });
  time_optimiser(cases, "adam", [](All all) { return optim::Adam(all, {.lr = 1e-5}); });
  time_optimiser(cases, "adamw", [](All all) { return optim::AdamW(all, {.lr = 1e-5}); });
  time_optimiser(cases, "rmsprop", [](All all) { return optim::RMSprop(all, {.lr = 1e-5}); });
}

void time_random(const Cases& cases) {
  const std::int64_t rows = cases.rows;
  cases.forward("random/rand", [&](X /*x*/) { return tg::rand({rows, columns}); });
  cases.forward("random/randn", [&](X /*x*/) { return tg::randn({rows, columns}); });
  cases.forward("random/randint", [&](X /*x*/) { return tg::randint(10, {rows, columns}); });
  cases.forward("random/randperm", [&](X /*x*/) { return tg::randperm(rows * columns); });
  nn::Sequential dropout;
  dropout.add(nn::Dropout(0.2));
  cases.forward_and_backward("random/dropout", dropout);
  nn::Sequential alpha_dropout;
  alpha_dropout.add(nn::AlphaDropout(0.2));
  cases.forward_and_backward("random/alpha_dropout", alpha_dropout);
}

void time_indexing(const Cases& cases) {
  const tg::Tensor some_rows = tg::randint(cases.rows, {cases.rows});
  const tg::Tensor some_columns = tg::randint(columns, {columns});
  cases.forward_and_backward("index/rows", [&](X x) { return x.index_select(0, some_rows); });
  cases.forward_and_backward("index/columns", [&](X x) { return x.index_select(1, some_columns); });
  cases.forward_and_backward("index/slice", [](X x) { return x.slice(1, 10, 90) * 2; });
  cases.forward_and_backward("index/cat_rows", [](X x) { return tg::cat({x, x}, 0); });
  cases.forward_and_backward("index/cat_columns", [](X x) { return tg::cat({x, x}, 1); });
  cases.forward("index/transposed_copy", [](X x) { return x.transpose(0, 1).reshape({-1}); });
  cases.forward("index/to_float64", [](X x) { return x.to(tg::float64); });
}

void time_arithmetic(const Cases& cases) {
  const auto with = [&](const tg::Shape& shape) {
    return [&cases, shape] { return tg::Tensors{tg::randn(shape), cases.input()}; };
  };
  const auto same = with({cases.rows, columns});
  cases.pair("math/times", same, [](X x, X y) { return x * y; });
  cases.pair("math/divide", same, [](X x, X y) { return y / x; });
  cases.pair("math/maximum", same, [](X x, X y) { return tg::maximum(x, y); });
  cases.pair("math/where", same, [](X x, X y) { return tg::where(x > y, x, y); });
  cases.forward_and_backward("math/exp", [](X x) { return tg::exp(x); });
  cases.forward_and_backward("math/sin", [](X x) { return tg::sin(x); });
  cases.forward_and_backward("math/square", [](X x) { return tg::pow(x, 2); });
  const auto positive = [&] { return tg::Tensors{tg::rand({cases.rows, columns}), cases.input()}; };
  cases.pair("math/log", positive, [](X x, X /*y*/) { return tg::log(x); });
  cases.pair("math/sqrt", positive, [](X x, X /*y*/) { return tg::sqrt(x); });
  cases.pair("math/pow", positive, [](X x, X y) { return tg::pow(x, y); });

  // Here the small operand gets the gradient, which has to be summed.
  cases.pair("broadcast/row", with({columns}), [](X x, X y) { return x * y; });
  cases.pair("broadcast/column", with({cases.rows, 1}), [](X x, X y) { return x * y; });
  cases.pair("broadcast/middle", with({cases.rows, 1, 16}), [](X x, X y) {
    return x * y.reshape({-1, 8, 16});
  });
  cases.pair("broadcast/outer", with({cases.rows, 1}),
             [](X x, X y) { return x * y.slice(0, 0, 1); });
}

void time_reductions(const Cases& cases) {
  cases.forward("reduce/sum", [](X x) { return x.sum(); });
  cases.forward("reduce/sum_middle", [](X x) { return x.reshape({-1, 8, 16}).sum(1); });
  for (const int dim : {0, 1}) {
    const std::string suffix = "_dim" + std::to_string(dim);
    cases.forward("reduce/sum" + suffix, [dim](X x) { return x.sum(dim); });
    cases.forward("reduce/argmax" + suffix, [dim](X x) { return x.argmax(dim); });
    cases.forward_and_backward("reduce/max" + suffix, [dim](X x) { return x.max(dim); });
  }
}

// The backward pass through a recorded gradient.
void time_second_derivatives(const Cases& cases) {
  const auto slope_of = [](const Op& op) {
    return [op](X x) { return tg::grad(op(x).sum(), {x}, {.create_graph = true})[0]; };
  };
  nn::Sequential model;
  model.add(nn::Linear(columns, 32));
  model.add(nn::Tanh());
  model.add(nn::Linear(32, 1));
  cases.forward_and_backward("second/tanh", slope_of([](X x) { return F::tanh(x); }));
  cases.forward_and_backward("second/gelu", slope_of([](X x) { return F::gelu(x); }));
  cases.forward_and_backward("second/mlp", slope_of(model));
}

}  // namespace

void time_ops(const Filter& filter) {
  const tg::Tensor one = tg::ones({1}).requires_grad_();
  for (const int ops : {1000, 10000}) {
    const std::string name = "tape/" + std::to_string(ops) + "ops";
    if (filter.wants(name)) time_case(name, [&] { run_chain(one, ops); });
  }
  for (const tg::DType dtype : {tg::float32, tg::float64}) {
    for (const std::int64_t rows : {8, 512, 16384}) {
      time_activations({filter, rows, dtype});
      time_basic_ops({filter, rows, dtype});
    }
  }
  for (const std::int64_t rows : {8, 4096}) {
    const Cases cases(filter, rows, tg::float32);
    time_losses(cases);
    time_optimisers(cases);
    time_random(cases);
    time_indexing(cases);
    time_arithmetic(cases);
    time_reductions(cases);
    time_second_derivatives(cases);
  }
}
