// The elementwise losses of a prediction p and a target t. As in every formula, `slope` (in p) runs
// on a SIMD batch and on a Tensor. `setting` is the loss's one parameter, if it has any.
// Where a loss has a `degree`, scaling all three by s scales it by s^degree.
#pragma once

#include <tapegrad/tensor/formulas/activations.hpp>
#include <tapegrad/tensor/formulas/elementary.hpp>

namespace tapegrad::formulas {

template <Lanes B>
B clamp(B x, OrNumber<B> low, OrNumber<B> high) {
  return clamped(x, low, high);
}

struct SquaredError {
  static constexpr int degree = 2;

  template <Lanes B>
  static B value(B p, B t, B /*setting*/) {
    return (p - t) * (p - t);
  }
  template <class V, class Setting>
  static V slope(const V& p, const V& t, Setting /*setting*/) {
    return 2 * (p - t);
  }
};

struct AbsoluteError {
  static constexpr int degree = 1;

  template <Lanes B>
  static B value(B p, B t, B /*setting*/) {
    return abs(p - t);
  }
  template <class V, class Setting>
  static V slope(const V& p, const V& t, Setting /*setting*/) {
    return slope_of(Abs{}, p - t);
  }
};

struct Huber {
  static constexpr int degree = 2;

  template <Lanes B>
  static B value(B p, B t, B delta) {
    const B within = slope(p, t, delta);
    return within * ((p - t) - within * 0.5);
  }
  template <class V, class Setting>
  static V slope(const V& p, const V& t, Setting delta) {
    return clamp(p - t, -delta, delta);
  }
};

struct BinaryCrossEntropy {
  template <Lanes B>
  static B value(B p, B t, B /*setting*/) {
    return (t - 1) * at_least(Log1p{}.value(-p), -100) - t * at_least(Log{}.value(p), -100);
  }
  // `floor` keeps the quotient finite. At exactly 0 or 1 the divisor is PyTorch's, 1e-12.
  template <class V, class Setting>
  static V slope(const V& p, const V& t, Setting floor) {
    const V spread = p * (1 - p);
    return (p - t) / where(spread <= 0, 1e-12, clamp(spread, floor, 1));
  }
};

struct BinaryCrossEntropyOfLogit {
  // The share of the target that the logit's sign is wrong about costs |x|. No terms cancel.
  template <Lanes B>
  static B value(B x, B t, B /*setting*/) {
    const B wrong_share = where(x < 0, t, 1 - t);
    return where(wrong_share == 0, 0, wrong_share * abs(x)) - LogSigmoid{}.value(abs(x));
  }
  // sigmoid(x) - t, in a form that keeps its digits as sigmoid(x) nears 1.
  template <class V, class Setting>
  static V slope(const V& x, const V& t, Setting /*setting*/) {
    return (1 - t) * value_of(Sigmoid{}, x) - t * value_of(Sigmoid{}, -x);
  }
};

}  // namespace tapegrad::formulas
