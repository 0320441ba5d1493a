// The activations that are made of straight or parabolic pieces. A slope at a kink is PyTorch's.
#pragma once

#include <tapegrad/tensor/formulas/formula.hpp>

#include <cmath>

namespace tapegrad::formulas {

// max(x, 0)
struct Relu {
  static constexpr auto name = "relu";
  static constexpr auto module_name = "ReLU";
  static constexpr bool piecewise_linear = true;

  template <Lanes B>
  B value(B x) const {
    return at_least(x, 0);
  }
  template <Lanes B>
  B slope(B x) const {
    return where(x > 0, 1, value(x));
  }
};

// x if x > 0, else negative_slope * x
struct LeakyRelu {
  static constexpr auto name = "leaky_relu";
  static constexpr auto module_name = "LeakyReLU";
  static constexpr bool piecewise_linear = true;
  static constexpr ParameterNames parameter_names{"negative_slope"};
  double negative_slope = 0.01;

  static constexpr auto needs = "a finite negative_slope";
  bool valid() const { return std::isfinite(negative_slope); }

  template <Lanes B>
  B value(B x) const {
    const B lowest = where(B(negative_slope) == 0, 0, -Limits<B>::infinity());  // 0 * inf is NaN.
    return where(x > 0, x, at_least(x, lowest) * negative_slope);
  }
  template <Lanes B>
  B slope(B x) const {
    return where(x <= 0, negative_slope, where(x > 0, 1, x));
  }
};

// x held between min and max
struct Hardtanh {
  static constexpr auto name = "hardtanh";
  static constexpr auto module_name = "Hardtanh";
  static constexpr bool piecewise_linear = true;
  static constexpr ParameterNames parameter_names{"min", "max"};
  double min = -1;
  double max = 1;

  static constexpr auto needs = "min <= max";
  bool valid() const { return min <= max; }

  template <Lanes B>
  B value(B x) const {
    return clamped(x, min, max);
  }
  template <Lanes B>
  B slope(B x) const {
    const B finite = clamped(x, -Limits<B>::max(), Limits<B>::max());  // A bound may be infinite.
    return where((finite > min) & (finite < max), 1, zero_or_nan(x));
  }
};

// x held between 0 and 6
struct Relu6 {
  static constexpr auto name = "relu6";
  static constexpr auto module_name = "ReLU6";
  static constexpr bool piecewise_linear = true;

  template <Lanes B>
  B value(B x) const {
    return clamped(x, 0, 6);
  }
  template <Lanes B>
  B slope(B x) const {
    return where(x >= 6, 0, slope_of(Relu{}, x));
  }
};

// x if x > threshold, else the replacement
struct Threshold {
  static constexpr auto name = "threshold";
  static constexpr auto module_name = "Threshold";
  static constexpr bool piecewise_linear = true;
  static constexpr ParameterNames parameter_names{"threshold", "value"};
  double threshold = 1;
  double replacement = 0;

  static constexpr auto needs = "a threshold that is a number";
  bool valid() const { return !std::isnan(threshold); }

  template <Lanes B>
  B value(B x) const {
    return where(x <= threshold, replacement, x);
  }
  template <Lanes B>
  B slope(B x) const {
    return where(x > threshold, 1, zero_or_nan(x));
  }
};

// x if |x| > lambda, else 0
struct Hardshrink {
  static constexpr auto name = "hardshrink";
  static constexpr auto module_name = "Hardshrink";
  static constexpr bool piecewise_linear = true;
  static constexpr ParameterNames parameter_names{"lambda"};
  double lambda = 0.5;

  static constexpr auto needs = "a finite lambda >= 0";
  bool valid() const { return std::isfinite(lambda) && lambda >= 0; }

  template <Lanes B>
  B value(B x) const {
    return where(abs(x) <= lambda, 0, x);
  }
  template <Lanes B>
  B slope(B x) const {
    return slope_of(Threshold{lambda}, abs(x));
  }
};

// x moved towards 0 by lambda, and no further than 0
struct Softshrink {
  static constexpr auto name = "softshrink";
  static constexpr auto module_name = "Softshrink";
  static constexpr bool piecewise_linear = true;
  static constexpr ParameterNames parameter_names{"lambda"};
  double lambda = 0.5;

  static constexpr auto needs = Hardshrink::needs;
  bool valid() const { return Hardshrink{lambda}.valid(); }

  template <Lanes B>
  B value(B x) const {
    return x - clamped(x, -lambda, lambda);
  }
  template <Lanes B>
  B slope(B x) const {
    return slope_of(Hardshrink{lambda}, x);
  }
};

// relu6(x + 3) / 6
struct Hardsigmoid {
  static constexpr auto name = "hardsigmoid";
  static constexpr auto module_name = "Hardsigmoid";
  static constexpr bool piecewise_linear = true;

  template <Lanes B>
  B value(B x) const {
    return value_of(Relu6{}, x + 3) * (1.0 / 6);
  }
  template <Lanes B>
  B slope(B x) const {
    return where(abs(x) < 3, 1.0 / 6, zero_or_nan(x));
  }
};

// x * hardsigmoid(x)
struct Hardswish {
  static constexpr auto name = "hardswish";
  static constexpr auto module_name = "Hardswish";
  static constexpr bool cheap_slope = true;

  template <Lanes B>
  B value(B x) const {
    return at_least(x, -3) * value_of(Hardsigmoid{}, x);
  }
  template <Lanes B>
  B slope(B x) const {
    return where(x <= -3, 0, where(x >= 3, 1, (x + 1.5) * (1.0 / 3)));
  }
  template <class Tensor>
  Tensor curvature(const Tensor& x) const {
    return 2 * slope_of(Hardsigmoid{}, x);
  }
};

}  // namespace tapegrad::formulas
