// The usual mistakes in a backward rule, and the mark that each leaves on the Jacobian.
#include <tapegrad/autograd/gradcheck/diagnosis.hpp>

#include <algorithm>
#include <iomanip>
#include <locale>
#include <sstream>

namespace tapegrad::checker {
namespace {

// Whether the rule has the right value for this entry, but across the diagonal or along the row.
bool is_misplaced(Rule& rule, const Comparison& entry, Range inputs, std::size_t outputs) {
  if (entry.slope.allows(0)) return true;  // it holds what belongs to another entry
  const std::size_t mirror_output = entry.input - inputs.begin;
  if (inputs.size() == outputs && rule.weight(mirror_output) != 0 &&
      entry.slope.allows(rule.claim(mirror_output, inputs.begin + entry.output))) {
    return true;
  }
  for (std::size_t input = inputs.begin; input < inputs.end; ++input) {
    if (entry.slope.allows(rule.claim(entry.output, input))) return true;
  }
  return false;
}

}  // namespace

std::string diagnose(const Problem& problem, Rule& rule, const std::vector<Comparison>& wrong) {
  const Range inputs = part_at(problem.inputs, wrong[0].input).range;
  const std::size_t outputs = problem.outputs.back().range.end;
  const auto every = [&](const auto& holds) {
    return std::all_of(wrong.begin(), wrong.end(), holds);
  };
  const auto is_scaled_by = [&](double factor) {
    return every([&](const Comparison& entry) {
      const double expected = factor * entry.slope.value;
      return std::abs(entry.claim - expected) <= 4 * std::abs(factor) * entry.slope.bound;
    });
  };
  const Vector total = rule.gradient({0, outputs});
  const auto copies = static_cast<double>(outputs) / static_cast<double>(inputs.size());
  const bool is_broadcast =
      problem.outputs.size() == 1 && outputs > inputs.size() && outputs % inputs.size() == 0;

  if (std::all_of(&total[inputs.begin], total.data() + inputs.end,
                  [](double g) { return g == 0; })) {
    return "no gradient reaches this input; it is detached, left out, or lost to rounding";
  }
  if (is_scaled_by(-1)) return "wrong sign";
  if (is_broadcast && is_scaled_by(1 / copies)) {
    return "broadcast not summed; the rule takes a mean where it needs a sum";
  }
  if (is_broadcast &&
      every([&](const Comparison& e) { return e.claim == 0 && total[e.input] != 0; })) {
    return "broadcast not summed; add up the gradients of all outputs that use an element";
  }
  if (!every([](const Comparison& entry) { return entry.slope.allows(0); }) &&
      every([&](const Comparison& entry) { return is_misplaced(rule, entry, inputs, outputs); })) {
    return "transposed; the right values are in the wrong places";
  }
  // One wrong entry among several shows no pattern.
  const Comparison& sharpest = *std::max_element(wrong.begin(), wrong.end(), [](auto& a, auto& b) {
    return a.slope.steepest / a.slope.bound < b.slope.steepest / b.slope.bound;
  });
  const double factor = sharpest.claim / sharpest.slope.value;
  if ((wrong.size() > 1 || inputs.size() == 1) && std::isnormal(factor) && is_scaled_by(factor)) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    const int digits = std::abs(factor - 1) < 1e-5 ? 12 : 8;  // or it would read "1 times"
    text << "constant factor; the rule gives " << std::setprecision(digits) << factor
         << " times the slope";
    return text.str();
  }
  return "";
}

}  // namespace tapegrad::checker
