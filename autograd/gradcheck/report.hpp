// What a gradient check found.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace tapegrad {

/// The outcome of a check. docs/gradient-checking.md says what each one promises.
enum class Verdict { pass, fail, inconclusive };

/// One entry of the Jacobian: the slope of one output element in one input element.
struct GradcheckEntry {
  std::string input;                       ///< "input 0", or a parameter's name
  std::vector<std::int64_t> index;         ///< the element of that input
  std::string output;                      ///< "output"; empty if the entry is about all outputs
  std::vector<std::int64_t> output_index;  ///< the element of that output
  double rule = 0;                         ///< what the backward rule gave
  double expected = 0;                     ///< what it should have given
  double bound = 0;                        ///< how far `expected` may be from the truth
};

/// A verdict with its evidence. `REQUIRE(report)` and `EXPECT_TRUE(report)` print it.
struct [[nodiscard]] GradcheckReport {
  Verdict verdict = Verdict::pass;
  int order = 1;                             ///< the derivative at which the check ended
  std::string reason = {};                   ///< why it did not pass
  std::optional<GradcheckEntry> entry = {};  ///< where it did not pass
  std::string likely_mistake = {};           ///< empty unless the failure shows a known pattern
  std::size_t entries = 0;                   ///< entries of the Jacobian, over all orders
  std::size_t below_bound = 0;              ///< entries that agree but are smaller than their bound
  double relative_bound = 0;                ///< the loosest bound over the largest slope
  bool in_float32 = false;                  ///< whether the function could not run in float64
  std::vector<std::string> unchecked = {};  ///< float inputs that require no gradient

  /// Whether the verdict is `pass`.
  explicit operator bool() const { return verdict == Verdict::pass; }

  /// The report as `<<` prints it.
  [[nodiscard]] std::string to_string() const;

  /// Converts to GoogleTest's AssertionResult, so that a failed assertion shows the report.
  template <class Result>
  requires requires(Result result) { result.failure_message(); }
  operator Result() const {  // NOLINT(google-explicit-constructor)
    return Result(verdict == Verdict::pass) << to_string();
  }
};

/// Prints "pass", "fail" or "inconclusive".
std::ostream& operator<<(std::ostream& out, Verdict verdict);
/// Prints the verdict, the reason and the entry.
std::ostream& operator<<(std::ostream& out, const GradcheckReport& report);

}  // namespace tapegrad
