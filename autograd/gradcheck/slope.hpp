// Estimates the slope of a line, with a bound on the estimate's own error.
#pragma once

#include <tapegrad/autograd/gradcheck/line.hpp>

namespace tapegrad::checker {

/// What the function looks like at the point.
enum class Form { smooth, flat, kink, edge, jump, vertical, undefined };

/// An estimate. At a kink, `value` is the slope between the two sides that is nearest the claim.
struct Slope {
  Form form = Form::undefined;
  double value = NAN;
  double bound = INFINITY;
  double steepest = 0;   ///< the function is at least this steep, on one side or the other
  double step = 0;       ///< the width of the window in which it is smooth
  bool is_usual = true;  ///< false at a kink unless the claim is one side's slope, or their mean

  [[nodiscard]] bool allows(double claim) const { return std::abs(claim - value) <= bound; }
  /// Whether there is no one finite slope here to compare a claim with.
  [[nodiscard]] bool is_singular() const { return form >= Form::edge; }
};

/// An estimate from a few samples, if the function is plainly smooth or flat. For a block of
/// entries the bound need only be small beside `largest`, the largest slope; for one entry, pass 0.
std::optional<Slope> quick_slope(Line& line, double claim, double largest);

/// The best estimate from the windows that a polynomial explains down to the `noise`.
std::optional<Slope> narrow_slope(Line& line, double noise);

/// The best estimate from the whole ladder. A claim cannot move it, but one that it does not allow
/// sets off a search for hidden rounding. The noise in a sample is at least `noise`.
Slope careful_slope(Line& line, double claim, double noise = 0);

}  // namespace tapegrad::checker
