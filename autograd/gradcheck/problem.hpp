// What the checker works on: a function and its backward rule, on plain doubles.
#pragma once

#include <tapegrad/autograd/gradcheck/report.hpp>

#include <cfloat>
#include <functional>
#include <numeric>

namespace tapegrad::checker {

using Vector = std::vector<double>;

/// The arithmetic that the function runs in.
struct Precision {
  double epsilon;   ///< the relative spacing of its numbers
  double smallest;  ///< its smallest normal number
  double tight;     ///< a bound this far below the slope needs no further work
  double passing;   ///< a pass needs every bound this far below the largest slope
};
inline constexpr Precision double_precision{DBL_EPSILON, DBL_MIN, 1e-8, 1e-4};
inline constexpr Precision single_precision{FLT_EPSILON, FLT_MIN, 1e-4, 1e-2};

/// The positions [begin, end) of a flat vector.
struct Range {
  std::size_t begin;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// One named tensor within a flat vector.
struct Part {
  std::string name;
  std::vector<std::int64_t> shape;
  Range range;

  /// The index in this tensor of a position in the flat vector.
  [[nodiscard]] std::vector<std::int64_t> index_of(std::size_t position) const {
    std::vector<std::int64_t> index(shape.size());
    auto rest = static_cast<std::int64_t>(position - range.begin);
    for (std::size_t dim = shape.size(); dim-- > 0; rest /= shape[dim]) {
      index[dim] = rest % shape[dim];
    }
    return index;
  }
};

/// The part that holds a position.
inline const Part& part_at(const std::vector<Part>& parts, std::size_t position) {
  std::size_t part = 0;
  while (position >= parts[part].range.end) ++part;
  return parts[part];
}

/// All inputs are laid end to end in one vector, and so are all outputs.
struct Problem {
  Vector x;
  std::vector<Part> inputs;
  std::vector<Part> outputs;
  Precision precision;
  std::function<Vector(const Vector& x)> forward;
  /// The gradient of `dot(upstream, forward(x))`, according to the rule.
  std::function<Vector(const Vector& x, const Vector& upstream)> backward;
};

/// Compares the rule with the forward at `problem.x`.
GradcheckReport check(Problem problem);

}  // namespace tapegrad::checker
