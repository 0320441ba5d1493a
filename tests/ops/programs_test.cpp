// Seeded random programs over the whole op table. Each step is compared with the reference, on
// whatever shapes and views the earlier steps left, and the whole program goes to the checker.
#include <tapegrad/tapegrad.hpp>

#include <algorithm>
#include <optional>
#include <random>
#include <set>

#include "compare.hpp"

namespace tg = tapegrad;
using namespace ops;

namespace {

// Applies an op to some earlier values, and adds its result to them.
struct Step {
  const Op* op;
  std::vector<std::size_t> operands;

  [[nodiscard]] Tensors pick(const Tensors& values) const {
    Tensors picked;
    for (const std::size_t operand : operands) picked.push_back(values[operand]);
    return picked;
  }
};

class Program {
 public:
  Tensors inputs;
  std::vector<Step> steps;
  std::string text;

  Program(unsigned seed, tg::DType dtype) : random_(seed), dtype_(dtype) {
    tg::manual_seed(seed);
    // Most dims are one of two sizes, so that operands often fit each other.
    const std::array<std::size_t, 8> sizes{2, 2, 2, 3, 3, 3, 1, below(5)};
    for (int i = 0; i < 4; ++i) {
      Shape shape;
      for (std::size_t rank = below(4); rank > 0; --rank)
        shape.push_back(static_cast<int64_t>(sizes[below(8)]));
      inputs.push_back(
          (i == 0 ? 0.1 + 0.8 * tg::rand(shape) : 7 * tg::rand(shape) - 3.5).to(dtype));
    }
    values_ = inputs;
    for (int attempt = 0; attempt < 100 && steps.size() < 8; ++attempt) try_step();
  }

  // Every value that the steps make, in one vector.
  Tensor operator()(Tensors values) const {
    Tensors results{tg::zeros({0}, values[0].dtype())};
    for (const Step& step : steps) {
      values.push_back(step.op->apply(step.pick(values)));
      results.push_back(values.back().reshape({values.back().numel()}));
    }
    return tg::cat(results);
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }

  void try_step() {
    Step step{&table()[below(table().size())], {}};
    if (dtype_ == tg::int64 && step.op->kind != Kind::exact) return;
    Arguments arguments;
    std::string line = step.op->name;
    for (const Domain& domain : step.op->inputs) {
      step.operands.push_back(std::max(below(values_.size()), below(values_.size())));
      arguments.push_back(values_of(values_[step.operands.back()]));
      for (const reference::Real element : arguments.back().elements) {
        if (element < domain.low || element > domain.high) return;
      }
      line += " #" + std::to_string(step.operands.back()) +
              Catch::Detail::stringify(arguments.back().shape);
    }
    std::optional<reference::Values> expected;
    try {
      expected = step.op->expected(arguments);
    } catch (const std::exception&) {
      INFO(text << line);
      CHECK_THROWS_AS(step.op->apply(step.pick(values_)), tg::Error);
      return;
    }
    const auto is_nan = [](reference::Real element) { return std::isnan(element); };
    if (expected->shape.size() > 5 || expected->elements.size() > 100 ||
        std::ranges::any_of(expected->elements, is_nan))
      return;

    text += line + "\n";
    INFO(text);
    const Tensors operands = step.pick(values_);
    REQUIRE_NOTHROW(values_.push_back(step.op->apply(operands)));
    REQUIRE_THAT(difference(*step.op, operands, values_.back(), *expected), is_none());
    steps.push_back(step);
  }

  std::mt19937 random_;
  tg::DType dtype_;
  Tensors values_;
};

}  // namespace

TEST_CASE("random programs match the reference, and refuse the shapes that it refuses") {
  std::set<const Op*> used;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    CAPTURE(seed);
    const Program program(seed, std::array{tg::float32, tg::float64, tg::int64}[seed % 3]);
    for (const Step& step : program.steps) used.insert(step.op);
  }
  CHECK(used.size() >= table().size() * 9 / 10);
}

TEST_CASE("random programs pass the gradient checker") {
  constexpr unsigned count = 60;
  unsigned passed = 0;
  for (unsigned seed = 0; seed < count; ++seed) {
    const Program program(seed, tg::float64);
    const auto report = tg::gradcheck(program, program.inputs, {.order = seed % 5 == 0 ? 2 : 1});
    INFO("seed " << seed << "\n" << program.text << report);
    CHECK(report.verdict != tg::Verdict::fail);
    passed += report ? 1 : 0;
  }
  CHECK(passed >= count * 95 / 100);
}
