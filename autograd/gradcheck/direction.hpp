// Moves some inputs together, and remembers what the outputs did.
#pragma once

#include <tapegrad/autograd/gradcheck/line.hpp>
#include <tapegrad/autograd/gradcheck/rule.hpp>

#include <algorithm>
#include <bit>
#include <exception>
#include <unordered_map>

namespace tapegrad::checker {

/// One input alone, or several with random weights. `calls` counts the runs of the forward.
class Direction {
 public:
  Direction(const Problem& problem, const Vector& y, Range inputs, std::size_t& calls)
      : inputs(inputs),
        weights(inputs.size(), 1.0),
        ladder(typical(problem.x, inputs), unit(problem, inputs), problem.precision),
        problem_(problem),
        y_(y),
        moved_(problem.x),
        calls_(calls) {
    for (std::size_t i = 0; i < weights.size() && inputs.size() > 1; ++i) {
      // Equal elements move the same way, so that many on one kink all take the same side of it.
      const double sign =
          random_weight(std::bit_cast<std::uint64_t>(problem.x[inputs.begin + i] + 0.0) >> 20, 5);
      weights[i] = std::copysign(random_weight(inputs.begin + i, 3), sign);
    }
  }

  // The outputs at x + step * weights, or NaNs where the function refuses. Valid until next called.
  const Vector& outputs_at(double step) {
    if (const auto known = seen_.find(step); known != seen_.end()) return known->second;
    if (seen_.size() * y_.size() > (inputs.size() == 1 ? 1 << 24 : 0)) seen_.clear();
    for (std::size_t i = inputs.begin; i < inputs.end; ++i) {
      moved_[i] = problem_.x[i] + step * weights[i - inputs.begin];
    }
    ++calls_;
    Vector& outputs = seen_[step];
    try {
      outputs = problem_.forward(moved_);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception&) {  // the step left the function's domain
    }
    if (outputs.size() != y_.size()) outputs.assign(y_.size(), NAN);
    return outputs;
  }

  const Range inputs;
  Vector weights;
  const Ladder ladder;

 private:
  // The mean size of the finite elements.
  static double typical(const Vector& x, Range range) {
    double mean = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      if (std::isfinite(x[i])) mean += std::abs(x[i]) / static_cast<double>(range.size());
    }
    return mean;
  }

  // An element that is 0 takes its scale from the rest of its tensor.
  static double unit(const Problem& problem, Range inputs) {
    const double size = typical(problem.x, part_at(problem.inputs, inputs.begin).range);
    return size > 0 ? std::min(size, 1.0) : 1;
  }

  const Problem& problem_;
  const Vector& y_;
  Vector moved_;
  std::size_t& calls_;
  std::unordered_map<double, Vector> seen_;
};

}  // namespace tapegrad::checker
