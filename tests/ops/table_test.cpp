// Runs each row of the op table: values against the reference, and gradients against the forward.
#include <tapegrad/tapegrad.hpp>

#include <algorithm>

#include "compare.hpp"
#include "support/catch.hpp"

namespace tg = tapegrad;
using namespace ops;

namespace {

enum class Layout { contiguous, transposed, sliced };
constexpr std::array layouts{Layout::contiguous, Layout::transposed, Layout::sliced};

// The same elements, as a view with other strides.
Tensor laid_out(const Tensor& x, Layout layout) {
  if (x.dim() == 0 || layout == Layout::contiguous) return x;
  if (layout == Layout::transposed) return x.transpose(0, -1).clone().transpose(0, -1);
  return tg::cat({-x, x}, -1).slice(-1, x.size(-1), 2 * x.size(-1));
}

Tensor apply(const Op& op, Tensors inputs, Layout first, Layout others) {
  for (std::size_t i = 0; i < inputs.size(); ++i)
    inputs[i] = laid_out(inputs[i], i == 0 ? first : others);
  return op.apply(inputs);
}

// They are float32, so that both dtypes can hold the same numbers.
Tensors draw_inputs(const Op& op, const std::vector<Shape>& shapes) {
  Tensors inputs;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    inputs.push_back(op.inputs[i].low +
                     (op.inputs[i].high - op.inputs[i].low) * tg::rand(shapes[i]));
  }
  return inputs;
}

Tensors converted(Tensors tensors, tg::DType dtype) {
  for (Tensor& tensor : tensors) tensor = tensor.to(dtype).detach();
  return tensors;
}

reference::Values expected_for(const Op& op, const Tensors& inputs) {
  Arguments arguments;
  for (const Tensor& input : inputs) arguments.push_back(values_of(input));
  return op.expected(arguments);
}

using Selection = std::initializer_list<std::vector<std::vector<Shape>> Cases::*>;
const Selection every_size{&Cases::small, &Cases::large, &Cases::sweep};

void for_each_case(Selection sizes, const std::function<void(const Op&, const Tensors&)>& test) {
  for (const Op& op : table()) {
    tg::manual_seed(0);
    for (const auto size : sizes) {
      for (const std::vector<Shape>& shapes : op.cases.*size) {
        INFO(op.name << " on " << Catch::Detail::stringify(shapes));
        test(op, draw_inputs(op, shapes));
      }
    }
  }
}

}  // namespace

TEST_CASE("the op table has every activation") {
  for (const auto& activation : tg::nn::activations()) {
    INFO(activation.name);
    CHECK(std::any_of(table().begin(), table().end(), [&](const Op& op) {
      return op.name == activation.name || op.name.starts_with(activation.name + " along");
    }));
  }
}

TEST_CASE("each op's values match the reference, in each dtype and layout") {
  for_each_case(every_size, [](const Op& op, const Tensors& drawn) {
    const reference::Values expected = expected_for(op, drawn);
    for (const tg::DType dtype : {tg::float32, tg::float64}) {
      const Tensors inputs = converted(drawn, dtype);
      for (const Layout first : layouts) {
        for (const Layout others : layouts) {
          // Only products read strides themselves, and so have a path for each pair of layouts.
          if (first != others && (op.kind != Kind::summed || inputs.size() == 1)) continue;
          CAPTURE(dtype, first, others);
          CHECK_THAT(difference(op, inputs, apply(op, inputs, first, others), expected), is_none());
        }
      }
    }
    if (op.kind != Kind::exact) return;
    const Tensors whole = converted(drawn, tg::int64);
    CHECK_THAT(difference(op, whole, op.apply(whole), expected_for(op, whole)), is_none());
  });
}

TEST_CASE("each op's derivatives match its forward, to third order") {
  for_each_case({&Cases::small}, [](const Op& op, const Tensors& inputs) {
    CHECK(tg::gradcheck(op.apply, inputs, {.order = 3}));
    for (const Layout layout : {Layout::transposed, Layout::sliced}) {
      CHECK(
          tg::gradcheck([&](const Tensors& in) { return apply(op, in, layout, layout); }, inputs));
    }
  });
  for_each_case({&Cases::large}, [](const Op& op, const Tensors& inputs) {
    CHECK(tg::gradcheck(op.apply, inputs));
  });
}

// The checker has vouched for the float64 gradient of all inputs at once. A rule has other paths:
// in float32, when recorded, for one input alone, and when it may overwrite its upstream.
TEST_CASE("each op's gradient is the same on every path") {
  for_each_case(every_size, [](const Op& op, const Tensors& drawn) {
    const Tensors all = converted(drawn, tg::float64);
    for (const Tensor& input : all) input.requires_grad_();
    const Tensor y = op.apply(all);
    if (!y.requires_grad()) return;
    const Tensor upstream = tg::randn(y.shape()).to(tg::float64);
    const Tensors recorded = tg::grad(y, all, {.upstream = upstream, .create_graph = true});
    const Tensors plain = tg::grad(y, all, {.upstream = upstream});

    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].numel() == 0) continue;
      const reference::Values expected = values_of(plain[i]);
      // An entry may be a sum over a broadcast, or along a dim.
      int64_t terms = y.numel() / all[i].numel();
      for (const int64_t size : all[i].shape()) terms = std::max(terms, size);
      const double largest = tg::abs(plain[i]).max().item() + 1.0 / all[i].numel();
      const double scale = largest * std::sqrt(1.0 + terms);
      CAPTURE(i);
      CHECK_THAT(difference(recorded[i], expected, 32, scale), is_none());
      for (const tg::DType dtype : {tg::float32, tg::float64}) {
        const Tensors inputs = converted(drawn, dtype);
        inputs[i].requires_grad_();
        (op.apply(inputs) * upstream.to(dtype)).sum().backward();
        CAPTURE(dtype);
        CHECK_THAT(difference(inputs[i].grad(), expected, 32, scale), is_none());
      }
    }
  });
}

TEST_CASE("the random layers' derivatives match their forward, to third order") {
  namespace F = tg::nn::functional;
  tg::manual_seed(0);
  const Tensor x = tg::randn({3, 7});
  CHECK(tg::gradcheck([](const Tensors& in) { return F::rrelu(in[0], 0.1, 0.5, true); }, {x}, {3}));
  CHECK(tg::gradcheck([](const Tensors& in) { return F::dropout(in[0], 0.3, true); }, {x}, {3}));
  CHECK(tg::gradcheck([](const Tensors& in) { return F::alpha_dropout(in[0], 0.3, true); }, {x},
                      {3}));
}
