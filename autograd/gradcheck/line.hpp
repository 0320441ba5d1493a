// A function sampled along a line, on a ladder of steps, and polynomial fits to those samples.
#pragma once

#include <tapegrad/autograd/gradcheck/problem.hpp>

#include <array>
#include <cmath>
#include <optional>

namespace tapegrad::checker {

/// Steps in geometric progression, from a few ULP of the position upwards.
class Ladder {
 public:
  /// Not a power of two: doubling a step would double its rounding error, and so disguise it.
  static constexpr double ratio = 1.8393;

  /// `position` is |x|. `unit` stands in for it where x is 0.
  Ladder(double position, double unit, const Precision& precision);

  double position;
  Vector steps;
  int middle;  ///< the rung that suits a well-behaved function: a twentieth of the position
  int top;     ///< the last rung for fitting, at 2 max(|x|, 1); the rest look for distant stairs
};

enum class Side { left, right, both };

/// The slope at 0 of a polynomial fitted to a window of rungs.
struct Fit {
  static constexpr int window = 7;  ///< rungs on each side

  double slope = 0;
  double bound = INFINITY;  ///< how far the true slope may be from it
  double residual = 0;      ///< what the polynomial leaves unexplained: noise, or finer structure
  double rounding = 0;      ///< the least noise that numbers of this size can have
  int rung = 0;             ///< the highest rung of the window
  bool flat = false;        ///< whether no sample moved at all

  [[nodiscard]] bool exists() const { return std::isfinite(slope) && std::isfinite(bound); }
  [[nodiscard]] bool allows(double claim) const { return std::abs(claim - slope) <= bound; }
  [[nodiscard]] bool contradicts(const Fit& other) const {
    return std::abs(slope - other.slope) > bound + other.bound;
  }
};

/// The function t -> f(x + t * direction) - f(x). It is NaN outside the domain of f.
class Line {
 public:
  /// `magnitude` is |f(x)|, which sets the size of its rounding errors.
  Line(std::function<double(double)> change, double magnitude, const Ladder& ladder,
       const Precision& precision);

  /// The change at a rung, to the left or the right. Each is computed once.
  double at(Side side, int rung);
  /// The signed step to that rung.
  [[nodiscard]] double step(Side side, int rung) const {
    return side == Side::left ? -ladder.steps[rung] : ladder.steps[rung];
  }
  /// The least noise in a sample that changed by `size` at this slope: eps (|f| + |x slope|).
  [[nodiscard]] double rounding(double size, double slope) const;
  /// Fits the window that ends at `rung`, taking the noise in a sample to be at least `noise`.
  Fit fit(Side side, int rung, double noise = 0);

  const std::function<double(double)> change;
  const double magnitude;
  const Ladder& ladder;
  const Precision& precision;

 private:
  std::vector<std::array<std::optional<double>, 2>> samples_;
};

}  // namespace tapegrad::checker
