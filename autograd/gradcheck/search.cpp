// Goes through the Jacobian and gives the verdict. A small one is checked entry by entry. A large
// one is checked in blocks: moving many inputs in a random direction, and summing many outputs with
// random weights, tests all their entries at once. A block in doubt is halved, down to one entry.
#include <tapegrad/autograd/gradcheck/diagnosis.hpp>
#include <tapegrad/autograd/gradcheck/direction.hpp>
#include <tapegrad/autograd/gradcheck/stairs.hpp>

#include <algorithm>
#include <bit>

namespace tapegrad::checker {
namespace {

constexpr std::size_t small = 256;           // up to this many inputs or outputs are taken singly
constexpr std::size_t work_limit = 1 << 29;  // numbers read and written by calls of the function

// sqrt(sum of squares) of `term` over a range, without overflow.
double norm(Range range, const auto& term) {
  long double sum = 0;
  for (std::size_t i = range.begin; i < range.end; ++i) {
    const long double value = term(i);
    if (std::isfinite(value)) sum += value * value;
  }
  return static_cast<double>(std::sqrt(sum));
}

const char* reason_for(const Comparison& entry) {
  switch (entry.slope.form) {
    case Form::jump:
      return "the input is on a jump of the forward";
    case Form::vertical:
      return "the forward has an infinite slope here, or one that never settles";
    case Form::undefined:
      return "the forward is not finite at or around this input";
    case Form::edge:
      return "the input is on the edge of the forward's domain";
    default:
      return std::isfinite(entry.claim)
                 ? "too much rounding noise in the forward, beside the size of its slopes"
                 : "the rule gives NaN or infinity, but the forward is not smooth everywhere";
  }
}

class Search {
 public:
  Search(const Problem& problem, const Vector& y) : problem_(problem), y_(y), rule_(problem, y) {}

  GradcheckReport run() {
    if (std::optional<GradcheckReport> failure = rule_.find_nonlinearity()) return *failure;
    if (problem_.x.size() > small || y_.size() > small) check_steepest_entry();
    for (std::size_t j = 0; j < y_.size() && !singular_; ++j) {
      if (!std::isfinite(y_[j])) singular_ = {j, std::min(j, problem_.x.size() - 1), NAN, {}};
    }
    for (const Part& part : problem_.inputs) {
      if (part.range.size() > 0 && wrong_.empty()) check_inputs(part.range);
    }
    return verdict();
  }

 private:
  void check_inputs(Range inputs) {
    if (is_finished()) return;
    if (inputs.size() == 1 || problem_.x.size() > small) {
      Direction direction(problem_, y_, inputs, calls_);
      if (inputs.size() == 1) return check_outputs(direction, all_outputs());
      if (block_agrees(direction, all_outputs())) return;
    }
    check_inputs({inputs.begin, std::midpoint(inputs.begin, inputs.end)});
    check_inputs({std::midpoint(inputs.begin, inputs.end), inputs.end});
  }

  void check_outputs(Direction& direction, Range outputs) {
    if (is_finished()) return;
    if (outputs.size() == 1) return record(compare(direction, outputs.begin));
    if (y_.size() > small && block_agrees(direction, outputs)) return;
    check_outputs(direction, {outputs.begin, std::midpoint(outputs.begin, outputs.end)});
    check_outputs(direction, {std::midpoint(outputs.begin, outputs.end), outputs.end});
  }

  // Blocks are judged against the largest slope, so first find a large one.
  void check_steepest_entry() {
    const auto largest_of = [](std::size_t count, const auto& value) {
      std::size_t best = 0;
      for (std::size_t i = 0; i < count; ++i) {
        if (std::abs(value(i)) > std::abs(value(best)) || !std::isfinite(value(best))) best = i;
      }
      return best;
    };
    const Vector& gradient = rule_.gradient(all_outputs());
    const std::size_t input = largest_of(gradient.size(), [&](auto i) { return gradient[i]; });
    Direction direction(problem_, y_, {input, input + 1}, calls_);
    const Vector& moved = direction.outputs_at(direction.ladder.steps[direction.ladder.middle]);
    const std::size_t output = largest_of(y_.size(), [&](auto j) { return moved[j] - y_[j]; });
    largest_ = compare(direction, output).slope.steepest;
  }

  bool block_agrees(Direction& direction, Range outputs) {
    const Vector& gradient = rule_.gradient(outputs);
    const Range inputs = direction.inputs;
    const double claim = std::inner_product(direction.weights.begin(), direction.weights.end(),
                                            &gradient[inputs.begin], 0.0);
    if (!std::isfinite(claim)) return not_finite_.size() >= 4;  // enough of those to report
    const double magnitude = norm(outputs, [&](auto j) { return y_[j]; }) +
                             norm(inputs, [&](auto i) { return problem_.x[i] * gradient[i]; });
    const auto change = [&](double step) {
      const Vector& moved = direction.outputs_at(step);
      double sum = 0;
      for (std::size_t j = outputs.begin; j < outputs.end; ++j) {
        if (std::isfinite(y_[j])) sum += rule_.weight(j) * (moved[j] - y_[j]);
      }
      return sum;
    };
    Line line(change, magnitude, direction.ladder, problem_.precision);
    // Until some slope is known, only a flat block can pass.
    if (largest_ == 0 && line.at(Side::right, direction.ladder.middle / 2) != 0) return false;
    const double passing = problem_.precision.passing * largest_;
    std::optional<Slope> slope = quick_slope(line, claim, largest_);
    if (!slope) slope = careful_slope(line, claim);
    // An entry has at least the weight 1/2 * 1/2 in the block.
    const double bound = 4 * slope->bound;
    // A sum that lies just anywhere between the sides of a kink says nothing about its terms.
    if (!slope->is_usual || !slope->allows(claim) || !(bound <= passing)) return false;
    loosest_block_ = std::max(loosest_block_, bound);
    return true;
  }

  Comparison compare(Direction& direction, std::size_t output) {
    const std::size_t input = direction.inputs.begin;
    const double claim = rule_.claim(output, input);
    if (!std::isfinite(y_[output])) return {output, input, claim, {}};
    if (!std::isfinite(problem_.x[input]) && claim != 0) return {output, input, claim, {}};
    const auto change = [&](double step) {
      return direction.outputs_at(step)[output] - y_[output];
    };
    Line line(change, std::abs(y_[output]), direction.ladder, problem_.precision);
    const std::optional<Slope> quick = quick_slope(line, claim, 0);
    // Once the verdict is settled, further wrong entries only serve to show a pattern.
    if (quick && (quick->allows(claim) || !wrong_.empty())) return {output, input, claim, *quick};
    Slope slope = careful_slope(line, claim);
    if (slope.allows(claim) || slope.is_singular() || !std::isfinite(claim)) {
      return {output, input, claim, slope};
    }
    // Before blaming the rule, allow for the rounding of the other inputs' terms, and for its own.
    const Vector& row = rule_.gradient({output, output + 1});
    const double others = norm({0, row.size()}, [&](auto i) { return problem_.x[i] * row[i]; });
    const double noise = problem_.precision.epsilon * others;
    if (noise * 100 > slope.bound * slope.step) slope = careful_slope(line, claim, noise);
    slope.bound += rule_.rounding(output, input, slope.step);
    // Where no slope stands out of the noise, steps wider than x itself may have passed over one.
    if (slope.steepest == 0 && slope.step > direction.ladder.position && problem_.x[input] != 0) {
      slope.bound += 30 * line.rounding(0, 0) / direction.ladder.position;
    }
    // Wide steps can take the whole shape of a function for noise, and so see too little slope.
    if (!slope.allows(claim) && slope.steepest < std::abs(claim) / 2) {
      const std::optional<Slope> narrow = narrow_slope(line, noise);
      if (narrow && narrow->step < slope.step && narrow->allows(claim)) slope = *narrow;
    }
    if (!slope.allows(claim)) {
      slope.bound += hidden_by_absorption(line, std::abs(claim - slope.value));
    }
    return {output, input, claim, slope};
  }

  void record(Comparison entry) {
    const Slope& slope = entry.slope;
    if (slope.allows(entry.claim)) {
      largest_ = std::max(largest_, slope.steepest);
      if (std::abs(entry.claim) < slope.bound && slope.form != Form::kink) ++below_bound_;
      if (!loosest_ || slope.bound > loosest_->slope.bound) loosest_ = entry;
    } else if (slope.is_singular() || (slope.form == Form::kink && !std::isfinite(entry.claim))) {
      if (!singular_) singular_ = entry;
    } else if (!std::isfinite(entry.claim)) {
      not_finite_.push_back(entry);
    } else {
      wrong_.push_back(entry);
    }
  }

  [[nodiscard]] bool is_out_of_work() const {
    const std::size_t size = problem_.x.size() + y_.size();
    return size > 2 * small && calls_ + rule_.calls > 4000 + work_limit / size;
  }
  // A few wrong entries show a pattern. In a large problem each takes a search.
  [[nodiscard]] bool is_finished() const {
    return wrong_.size() >= (problem_.x.size() > small ? 3 : 8) || is_out_of_work();
  }
  [[nodiscard]] Range all_outputs() const { return {0, y_.size()}; }

  GradcheckReport verdict() {
    GradcheckReport report{.entries = problem_.x.size() * y_.size(), .below_bound = below_bound_};
    const auto conclude = [&](Verdict verdict, const char* reason, const Comparison& entry) {
      const Part& input = part_at(problem_.inputs, entry.input);
      const Part& output = part_at(problem_.outputs, entry.output);
      report.verdict = verdict;
      report.reason = reason;
      report.entry = {
          input.name,  input.index_of(entry.input), output.name,      output.index_of(entry.output),
          entry.claim, entry.slope.value,           entry.slope.bound};
      return report;
    };
    if (!wrong_.empty()) {
      report.likely_mistake = diagnose(problem_, rule_, wrong_);
      const auto worst = std::max_element(wrong_.begin(), wrong_.end(), [](auto& a, auto& b) {
        return std::abs(a.claim - a.slope.value) < std::abs(b.claim - b.slope.value);
      });
      return conclude(Verdict::fail, "the rule disagrees with the forward", *worst);
    }
    // An infinite slope anywhere spreads NaN to other entries, as 0 * infinity.
    if (singular_) return conclude(Verdict::inconclusive, reason_for(*singular_), *singular_);
    if (!not_finite_.empty()) {
      return conclude(Verdict::fail, "the rule gives NaN or infinity where the forward is smooth",
                      not_finite_[0]);
    }
    if (is_out_of_work()) {
      report.verdict = Verdict::inconclusive;
      report.reason =
          "too many kinks or too much rounding noise for this size; check fewer elements";
      return report;
    }
    const double bound = std::max(loosest_block_, loosest_ ? loosest_->slope.bound : 0);
    report.relative_bound = bound == 0 ? 0 : bound / largest_;
    if (bound <= problem_.precision.passing * largest_) return report;
    const char* no_slope =
        "no slope stands out of the rounding noise, as at a minimum or in a tail";
    return conclude(Verdict::inconclusive, largest_ == 0 ? no_slope : reason_for(*loosest_),
                    *loosest_);
  }

  const Problem& problem_;
  const Vector& y_;
  Rule rule_;
  std::size_t calls_ = 0;

  double largest_ = 0;  // the largest slope that has been confirmed
  double loosest_block_ = 0;
  std::size_t below_bound_ = 0;
  std::optional<Comparison> loosest_;
  std::optional<Comparison> singular_;
  std::vector<Comparison> not_finite_;
  std::vector<Comparison> wrong_;
};

// Whether a second run gives the same outputs, but for the order of some additions.
bool repeats(const Problem& problem, const Vector& y) {
  const Vector again = problem.forward(problem.x);
  if (again.size() != y.size()) return false;
  const Range all{0, y.size()};
  return norm(all, [&](auto j) { return again[j] - y[j]; }) <=
         problem.precision.tight * norm(all, [&](auto j) { return y[j]; });
}

// Whether a function that takes doubles works in float32: off the given point, which may be a round
// number, its results are all floats, and some use nearly all of a float's digits.
bool rounds_to_float32(const Problem& problem, const Vector& y) {
  std::size_t calls = 0;
  Direction direction(problem, y, {0, problem.x.size()}, calls);
  bool uses_all_digits = false;
  for (int below = 0; below < 4; ++below) {
    const Vector& moved =
        direction.outputs_at(direction.ladder.steps[std::max(direction.ladder.middle - below, 0)]);
    for (std::size_t j = 0; j < y.size(); ++j) {
      if (!std::isfinite(moved[j]) || moved[j] == y[j]) continue;
      const auto fraction = std::bit_cast<std::uint64_t>(moved[j]);
      if (std::countr_zero(fraction) < DBL_MANT_DIG - FLT_MANT_DIG) return false;
      uses_all_digits |= std::countr_zero(fraction) < DBL_MANT_DIG - FLT_MANT_DIG + 2;
    }
  }
  return uses_all_digits;
}

}  // namespace

GradcheckReport check(Problem problem) {
  const Vector y = problem.forward(problem.x);
  if (y.empty() || problem.x.empty()) return {};
  if (rounds_to_float32(problem, y)) problem.precision = single_precision;
  GradcheckReport report{.verdict = Verdict::inconclusive,
                         .reason = "the forward gives different results for the same input"};
  if (repeats(problem, y)) report = Search(problem, y).run();
  report.in_float32 = problem.precision.epsilon == single_precision.epsilon;
  return report;
}

}  // namespace tapegrad::checker
