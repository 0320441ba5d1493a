// Choosing round ticks and scaling a chart's points.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tensor/plain_text.hpp>
#include <tapegrad/tools/plot/layout.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace tapegrad::plot {
namespace {

constexpr double most_intervals = 6;

// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::string format(double value, int digits) {
  std::array<char, 32> text{};
  const auto end = std::to_chars(text.data(), text.data() + text.size(), value,
                                 std::chars_format::general, digits);
  return {text.data(), end.ptr};
}

// A range that grows to hold the values it is shown. A log axis works on their exponents.
class Axis {
 public:
  explicit Axis(bool logarithmic) : logarithmic_(logarithmic) {}

  [[nodiscard]] bool can_show(double value) const { return std::isfinite(scaled(value)); }

  void include(double value) {
    low_ = std::min(low_, scaled(value));
    high_ = std::max(high_, scaled(value));
  }

  // Gives an empty or level range some height, and a log axis whole powers of ten at its ends.
  void settle() {
    if (low_ > high_) low_ = high_ = 0;
    if (logarithmic_) {
      low_ = std::floor(low_);
      high_ = std::max(std::ceil(high_), low_ + 1);
    } else if (half_span() <= std::max(1e-12 * std::abs(low_), 1e-300)) {
      const double margin = std::abs(low_) > 1e-280 ? std::abs(low_) / 10 : 1;
      low_ = std::max(low_ - margin, std::numeric_limits<double>::lowest());
      high_ = std::min(high_ + margin, std::numeric_limits<double>::max());
    }
  }

  [[nodiscard]] double place(double value) const { return fraction(scaled(value)); }

  [[nodiscard]] std::vector<Tick> ticks() const {
    const double least = half_span() / (most_intervals / 2);
    const double step = round_step(logarithmic_ ? std::max(least, 1.0) : least);
    const auto first = static_cast<long long>(std::ceil(low_ / step - 1e-6));
    const auto last = static_cast<long long>(std::floor(high_ / step + 1e-6));
    const auto count_digits = std::to_string(std::max(std::abs(first), std::abs(last))).size();
    const int digits = std::max(6, static_cast<int>(count_digits) + 1);
    std::vector<Tick> ticks;
    for (long long i = first; i <= last; ++i) {
      const double value = static_cast<double>(i) * step;
      ticks.push_back({fraction(value), logarithmic_ ? power(value) : format(value, digits)});
    }
    return ticks;
  }

 private:
  static std::string power(double exponent) {
    return std::abs(exponent) <= 3 ? format(std::pow(10.0, exponent), 6)
                                   : "1e" + format(exponent, 6);
  }
  [[nodiscard]] double scaled(double value) const {
    return logarithmic_ ? std::log10(value) : value;
  }
  // Halves, because the whole span of two finite numbers can overflow.
  [[nodiscard]] double half_span() const { return high_ / 2 - low_ / 2; }
  [[nodiscard]] double fraction(double value) const {
    return std::clamp((value / 2 - low_ / 2) / half_span(), 0.0, 1.0);
  }

  bool logarithmic_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
};

std::vector<Stroke> strokes_of(const Series& series, const Axis& x, const Axis& y) {
  std::vector<Stroke> strokes;
  bool joined = false;
  for (std::size_t i = 0; i < series.x.size(); ++i) {
    const bool shown = x.can_show(series.x[i]) && y.can_show(series.y[i]);
    if (shown) {
      if (!joined) strokes.emplace_back();
      strokes.back().push_back({x.place(series.x[i]), y.place(series.y[i])});
    }
    joined = shown && series.style == Style::line;
  }
  return strokes;
}

}  // namespace

Layout lay_out(const Chart& chart) {
  Axis x(false);
  Axis y(chart.log_y);
  for (const Series& series : chart.series) {
    if (series.x.size() != series.y.size()) {
      fail("plot", "series \"", plain_text(series.name), "\" has ", series.x.size(),
           " x values but ", series.y.size(), " y values; give one y for each x");
    }
    for (std::size_t i = 0; i < series.x.size(); ++i) {
      if (x.can_show(series.x[i]) && y.can_show(series.y[i])) {
        x.include(series.x[i]);
        y.include(series.y[i]);
      }
    }
  }
  x.settle();
  y.settle();

  Layout layout{x.ticks(), y.ticks(), {}};
  for (const Series& series : chart.series) layout.strokes.push_back(strokes_of(series, x, y));
  return layout;
}

}  // namespace tapegrad::plot
