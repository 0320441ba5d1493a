// Turns a function of tensors into a Problem on plain doubles. Order n + 1 is order 1 of the
// gradient, taken as a function of both the inputs and the upstream gradient.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/engine.hpp>
#include <tapegrad/autograd/gradcheck/rule.hpp>
#include <tapegrad/autograd/gradcheck/variables.hpp>
#include <tapegrad/autograd/modes.hpp>

#include <algorithm>
#include <cstring>
#include <deque>

namespace tapegrad::checker {
namespace {

// Gives a variable other data for a while. Its own memory is never written, and its version comes
// back too, so that a graph built on it before the check still works.
class Loan {
 public:
  Loan(const Variable& variable, bool widen)
      : variable(variable),
        array_(variable.tensor.array()),
        grad_(variable.tensor.grad()),
        version_offset_(variable.tensor.node().version_offset),
        required_grad_(variable.tensor.requires_grad()),
        value_(variable.tensor.detach().to(widen && array_.dtype() == float32 ? float64
                                                                              : array_.dtype())) {
    variable.tensor.node().requires_grad = variable.checked;
    variable.tensor.node().grad = {};
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() {
    Node& node = variable.tensor.node();
    node.array = array_;
    node.grad = grad_;
    node.version_offset = version_offset_;
    node.requires_grad = required_grad_;
  }

  // Sets the elements for the coming calls.
  void set(const double* elements) {
    Array array("gradcheck", value_.shape(), float64);
    std::copy_n(elements, array.numel(), array.mutable_data<double>());
    value_ = Tensor(std::move(array)).to(value_.dtype());
    version_.reset();
  }

  // Comes before each call. The last one may have written to the tensor, as to a running mean.
  void refresh() {
    if (version_ == variable.tensor.node().version()) return;
    variable.tensor.set_data(value_.clone());
    version_ = variable.tensor.node().version();
  }

  const Variable variable;

 private:
  Array array_;
  Tensor grad_;
  std::uint32_t version_offset_;
  bool required_grad_;
  Tensor value_;
  std::optional<std::uint32_t> version_;
};

void add_part(std::vector<Part>& parts, const std::string& name, const Tensor& tensor) {
  const std::size_t begin = parts.empty() ? 0 : parts.back().range.end;
  parts.push_back({name,
                   {tensor.shape().begin(), tensor.shape().end()},
                   {begin, begin + static_cast<std::size_t>(tensor.numel())}});
}

Vector flatten(const Tensors& tensors) {
  Vector all = tensors[0].detach().to_vector<double>();
  for (std::size_t i = 1; i < tensors.size(); ++i) {
    const Vector more = tensors[i].detach().to_vector<double>();
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

Tensor shaped_like(const Tensor& model, Vector::const_iterator first) {
  return from_vector(Vector(first, first + model.numel()), model.shape(), model.dtype());
}

Tensor random_upstream(const Tensor& output, std::size_t seed) {
  Vector weights(static_cast<std::size_t>(output.numel()));
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = random_weight(seed + i, 4);
  return shaped_like(output, weights.begin());
}

// The gradient of the sum of dot(output, upstream). What was not recorded gives zeros.
Tensors pull_back(const Tensors& outputs, const Tensors& upstreams, const Tensors& inputs,
                  bool recorded) {
  Tensor total = outputs[0];
  GradOptions options{.upstream = upstreams[0], .create_graph = recorded, .retain_graph = true};
  if (outputs.size() > 1) {
    options.upstream = {};
    total = zeros({}, float64);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      total = total + (outputs[i] * upstreams[i]).sum().to(float64);
    }
  }
  if (total.requires_grad()) return grad(total, inputs, options);
  Tensors gradients;
  for (const Tensor& input : inputs) gradients.push_back(zeros_like(input));
  return gradients;
}

// A function under test, at some order. While it lives, it has the variables on loan.
class Subject {
 public:
  Subject(const std::function<Tensor()>& f, const std::vector<Variable>& variables, bool widen)
      : f_(f) {
    for (const Variable& variable : variables) borrow(variable, widen);
    if (inputs_.empty()) fail("gradcheck", "there is no float32 or float64 input to check");
  }
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  ~Subject() {
    set_random_state(random_state_);
    while (!loans_.empty()) loans_.pop_back();  // last first, in case a tensor is lent twice
  }

  // Runs the function and its rules once.
  Tensors gradients() {
    const Tensors outputs = evaluate(false);
    return pull_back(outputs, {random_upstream(outputs[0], 0)}, inputs_, false);
  }

  // Makes the gradient the function under test.
  void raise_order() {
    const Tensors outputs = evaluate(false);
    Level level{.inputs = inputs_, .upstreams = {}};
    std::vector<std::string> names;
    for (const Part& part : parts_) names.push_back("the gradient of " + part.name);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      level.upstreams.push_back(random_upstream(outputs[i], x_.size()));
      borrow({"the upstream of " + output_names_[i], level.upstreams.back(), true}, false);
    }
    levels_.push_back(level);
    output_names_ = names;
  }

  GradcheckReport check_this_order() {
    const Tensors outputs = evaluate(false);
    const auto is_single = [](const Tensor& tensor) { return tensor.dtype() == float32; };
    const bool in_float32 = std::any_of(inputs_.begin(), inputs_.end(), is_single) ||
                            std::any_of(outputs.begin(), outputs.end(), is_single);
    Problem problem{
        .x = x_,
        .inputs = parts_,
        .outputs = {},
        .precision = in_float32 ? single_precision : double_precision,
        .forward = [&](const Vector& x) { return move_to(x), flatten(evaluate(false)); },
        .backward = [&](const Vector& x, const Vector& upstream) { return backward(x, upstream); }};
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      add_part(problem.outputs, output_names_[i], outputs[i]);
    }
    GradcheckReport report = check(problem);
    move_to(problem.x);
    return report;
  }

 private:
  struct Level {
    Tensors inputs;
    Tensors upstreams;
  };

  void borrow(const Variable& variable, bool widen) {
    Loan& loan = loans_.emplace_back(variable, widen);
    if (!variable.checked) return;
    checked_.push_back(&loan);
    inputs_.push_back(variable.tensor);
    add_part(parts_, variable.name, variable.tensor);
    const Vector elements = flatten({variable.tensor});
    x_.insert(x_.end(), elements.begin(), elements.end());
  }

  void move_to(const Vector& x) {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const auto [begin, end] = parts_[i].range;
      if (std::equal(x.data() + begin, x.data() + end, x_.data() + begin)) continue;
      std::copy(x.data() + begin, x.data() + end, x_.data() + begin);
      checked_[i]->set(x.data() + begin);
    }
  }

  // Unless `recorded`, the last gradient is an ordinary one, which the order below has checked. A
  // rule that takes another path when it is recorded is thus compared with that.
  Tensors evaluate(bool recorded) {
    set_random_state(random_state_);
    for (Loan& loan : loans_) loan.refresh();
    Tensors outputs{f_()};
    if (!outputs[0].defined() || outputs[0].dtype() == int64) {
      fail("gradcheck", "the function must return a float32 or float64 tensor");
    }
    for (const Level& level : levels_) {
      const bool is_last = &level == &levels_.back();
      outputs = pull_back(outputs, level.upstreams, level.inputs, recorded || !is_last);
    }
    return outputs;
  }

  Vector backward(const Vector& x, const Vector& upstream) {
    move_to(x);
    const Tensors outputs = evaluate(true);
    Tensors upstreams;
    auto next = upstream.begin();
    for (const Tensor& output : outputs) {
      upstreams.push_back(shaped_like(output, next));
      next += output.numel();
    }
    return flatten(pull_back(outputs, upstreams, inputs_, false));
  }

  const std::function<Tensor()>& f_;
  const RandomState random_state_ = random_state();  // every call draws the same numbers
  const EnableGrad recording_;
  const ModeGuard allowing_nan_{&Modes::detecting_anomalies, false};
  std::deque<Loan> loans_;
  std::vector<Loan*> checked_;
  Tensors inputs_;
  std::vector<Part> parts_;
  Vector x_;
  std::vector<Level> levels_;
  std::vector<std::string> output_names_{"the output"};
};

// A function that holds float32 tensors of its own, or reads floats directly, throws in float64.
bool runs_in_float64(const std::function<Tensor()>& f, const std::vector<Variable>& variables) {
  try {
    Subject(f, variables, true).gradients();
    return true;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

GradcheckReport check_variables(const std::function<Tensor()>& f,
                                const std::vector<Variable>& variables, int order) {
  if (order < 1) fail("gradcheck", "order is ", order, " but must be at least 1");
  const bool has_float32 = std::any_of(variables.begin(), variables.end(), [](const Variable& v) {
    return v.tensor.dtype() == float32;
  });
  Subject subject(f, variables, has_float32 && runs_in_float64(f, variables));
  GradcheckReport report = subject.check_this_order();
  while (report && report.order < order) {
    const GradcheckReport lower = report;
    subject.raise_order();
    report = subject.check_this_order();
    report.order = lower.order + 1;
    report.entries += lower.entries;
    report.below_bound += lower.below_bound;
    report.relative_bound = std::max(report.relative_bound, lower.relative_bound);
  }
  return report;
}

std::vector<std::size_t> without_effect(const std::function<Tensor()>& f,
                                        const std::vector<Variable>& variables) {
  const Tensors gradients = Subject(f, variables, false).gradients();
  std::vector<std::size_t> positions;
  auto gradient = gradients.begin();
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (!variables[i].checked) continue;
    const Vector slopes = flatten({*gradient++});
    if (std::count(slopes.begin(), slopes.end(), 0.0) == std::ssize(slopes)) positions.push_back(i);
  }
  return positions;
}

}  // namespace tapegrad::checker
