// Finds rounding that hides at small steps. In (sin(x) + 1e9) - 1e9 the result moves in stairs
// 1e-7 wide: on one stair it looks exactly flat, and only a wider view shows its slope.
#pragma once

#include <tapegrad/autograd/gradcheck/line.hpp>

namespace tapegrad::checker {

/// A run of jumps in a function.
struct Stairs {
  double height;
  double distance;  ///< from the centre to the first jump
};

/// Looks for stairs, higher than `noise`, that could hide a slope of `hidden` beside `visible`.
std::optional<Stairs> find_stairs(Line& line, double visible, double hidden, double noise);

/// The slope that may hide in a line that is flat up to `rung`. 1 - tanh(x) is exactly 0 beyond
/// x = 19, but its slope is not; the flat side of relu hides nothing.
double hidden_by_saturation(Line& line, int rung, double claim);

/// The slope that a tiny forward may have lost by adding a term to 1 and taking the 1 away again,
/// as in the tail of 1 + erf(x). It is 0 unless stairs further on can explain the `missing` slope.
double hidden_by_absorption(const Line& line, double missing);

}  // namespace tapegrad::checker
