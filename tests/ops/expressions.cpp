// An expression is a random tree, up to five ops deep, over one to three vectors of up to four
// elements, and constants. A quarter of the constants and inputs are scaled by 1e-4 to 1e4.
#include "expressions.hpp"

#include <tapegrad/tapegrad.hpp>

#include <cmath>
#include <ostream>
#include <random>

namespace {

namespace tg = tapegrad;
namespace F = tg::nn::functional;
using tg::Tensor;
using tg::Tensors;
using T = const Tensor&;

struct Function {
  const char* name;
  std::function<Tensor(T, T)> apply;
  bool has_kink = false;  // where its first operand is 0, or its two operands are equal
};

Function unary(const char* name, const tg::TensorFunction& f, bool has_kink = false) {
  return {name, [=](T x, T) { return f(x); }, has_kink};
}

const std::vector<Function> binary_functions{
    {"add", [](T a, T b) { return a + b; }},
    {"subtract", [](T a, T b) { return a - b; }},
    {"multiply", [](T a, T b) { return a * b; }},
    {"divide", [](T a, T b) { return a / b; }},
    {"maximum", [](T a, T b) { return tg::maximum(a, b); }, true}};

const std::vector<Function> unary_functions{unary("sin", tg::sin),
                                            unary("cos", tg::cos),
                                            unary("exp", tg::exp),
                                            unary("log", tg::log),
                                            unary("sqrt", tg::sqrt),
                                            unary("tanh", tg::tanh),
                                            unary("erf", tg::erf),
                                            unary("expm1", tg::expm1),
                                            unary("log1p", tg::log1p),
                                            unary("sigmoid", F::sigmoid),
                                            unary("gelu", F::gelu),
                                            unary("silu", F::silu),
                                            unary("mish", F::mish),
                                            unary("softsign", F::softsign),
                                            unary("relu", F::relu, true),
                                            unary("abs", tg::abs, true),
                                            unary("selu", F::selu, true),
                                            unary("softplus", [](T x) { return F::softplus(x); }),
                                            unary("square", [](T x) { return x * x; }),
                                            unary("softmax", [](T x) { return F::softmax(x, 0); }),
                                            unary("sum", [](T x) { return x.sum(0, true); })};

// Ways to get a rule wrong: each changes the gradient that an op is given.
const std::vector<std::function<Tensor(T)>> breaks{[](T g) { return -g; },
                                                   [](T g) { return 0 * g; },
                                                   [](T g) { return 2 * g; },
                                                   [](T g) { return 1.01 * g; },
                                                   [](T g) { return 1.0003 * g; },
                                                   [](T g) { return tg::abs(g); },
                                                   [](T g) { return tg::ones_like(g); }};

bool is_finite(T x) { return std::isfinite((0 * x.detach()).sum().item()); }

class Expression {
 public:
  Tensors inputs;
  std::string text;
  bool is_fit = true;  // every value is finite, and none sits on a kink

  explicit Expression(unsigned seed) : random_(seed) {
    tg::manual_seed(seed);
    const std::size_t length = 1 + below(4);
    for (std::size_t i = 1 + below(3); i > 0; --i) inputs.push_back(draw(length));
    Tensor value;
    text = grow(2 + static_cast<int>(below(4)), value);
  }

  void break_one_rule() {
    broken_ = below(nodes_.size());
    break_ = breaks[below(breaks.size())];
  }

  Tensor operator()(const Tensors& in) const {
    Tensors values;
    for (const Node& node : nodes_) {
      if (node.function != nullptr) {
        values.push_back(node.function->apply(values[node.first], values[node.second]));
      } else {
        values.push_back(node.constant.defined() ? node.constant : in[node.first]);
      }
      if (break_ && values.size() - 1 == broken_) {
        values.back() = tg::custom_op(
            "broken", {values.back()}, [](const Tensors& x) { return x[0]; },
            [this](const Tensors&, T, T g) { return Tensors{break_(g)}; });
      }
    }
    return values.back();
  }

  // The gradient of a weighted sum of the outputs, or nothing if no input is used.
  [[nodiscard]] Tensor gradient() const {
    Tensors leaves;
    for (const Tensor& input : inputs) leaves.push_back(input.detach().requires_grad_());
    const Tensor y = (*this)(leaves);
    if (!y.requires_grad()) return {};
    return tg::cat(
        tg::grad(y, leaves, {.upstream = tg::cos(2 + tg::arange(y.numel(), tg::float64))}));
  }

 private:
  struct Node {
    const Function* function = nullptr;
    std::size_t first = 0;
    std::size_t second = 0;
    Tensor constant = {};
  };

  std::size_t below(std::size_t count) { return random_() % count; }

  Tensor draw(std::size_t length) {
    const double scale = below(4) == 0 ? std::pow(10.0, static_cast<double>(below(9)) - 4) : 1;
    return scale * tg::randn({length}, tg::float64);
  }

  // Appends a subtree, gives its value, and returns it spelled out.
  std::string grow(int depth, Tensor& value) {
    if (depth == 0 || below(8) == 0) {
      const Node& leaf = nodes_.emplace_back(below(4) == 0 ? Node{.constant = draw(1)}
                                                           : Node{.first = below(inputs.size())});
      value = leaf.constant.defined() ? leaf.constant : inputs[leaf.first];
      return leaf.constant.defined() ? std::to_string(value.item())
                                     : "x" + std::to_string(leaf.first);
    }
    const bool is_binary = below(2) == 0;
    const std::vector<Function>& choices = is_binary ? binary_functions : unary_functions;
    Node node{.function = &choices[below(choices.size())]};
    Tensor first;
    Tensor second = tg::zeros({1}, tg::float64);
    std::string operands = grow(depth - 1, first);
    node.first = nodes_.size() - 1;
    if (is_binary) operands += ", " + grow(depth - 1, second);
    node.second = nodes_.size() - 1;
    nodes_.push_back(node);
    value = node.function->apply(first, second);
    if (!is_finite(value) || (node.function->has_kink && tg::eq(first, second).max().item() > 0))
      is_fit = false;
    return node.function->name + ("(" + operands + ")");
  }

  std::mt19937 random_;
  std::vector<Node> nodes_;
  std::size_t broken_ = 0;
  std::function<Tensor(T)> break_;
};

}  // namespace

Trial try_expressions(int count, unsigned first_seed, std::ostream& log) {
  Trial trial;
  for (unsigned seed = first_seed; trial.right.total() < count; ++seed) {
    Expression expression(seed);
    const auto judge = [&](Tally& tally, tg::Verdict bad_verdict) {
      const tg::GradcheckReport report = tg::gradcheck(std::cref(expression), expression.inputs);
      ++(report ? tally.pass
                : (report.verdict == tg::Verdict::fail ? tally.fail : tally.inconclusive));
      if (report.verdict != bad_verdict) return;
      log << "seed " << seed << ": " << expression.text << '\n';
      for (const Tensor& input : expression.inputs) log << input << '\n';
      log << report << '\n';
    };
    const Tensor right = expression.is_fit ? expression.gradient() : Tensor();
    if (!right.defined() || !is_finite(right)) continue;
    judge(trial.right, tg::Verdict::fail);

    expression.break_one_rule();
    const double change = tg::abs(expression.gradient() - right).max().item();
    if (change > 1e-4 * tg::abs(right).max().item()) judge(trial.broken, tg::Verdict::pass);
  }
  return trial;
}
