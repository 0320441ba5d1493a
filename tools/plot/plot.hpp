// Small line and scatter charts, drawn in a terminal or as SVG.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace tapegrad::plot {

/// Whether a series joins its points.
enum class Style { line, points };

/// One named run of points. Those that are not finite, or not positive on a log axis, leave a gap.
struct Series {
  std::string name;
  std::vector<double> x;
  std::vector<double> y;
  Style style = Style::line;
};

/// What to draw. Titles and names are only ever shown as text, whatever they hold.
struct Chart {
  std::string title = {};
  std::string x_label = {};
  std::string y_label = {};
  bool log_y = false;
  std::vector<Series> series = {};

  /// Adds a line through the points (x[i], y[i]).
  void line(std::string name, std::vector<double> x, std::vector<double> y);
  /// Adds a line through the points (1, y[0]), (2, y[1]) and so on.
  void line(std::string name, std::vector<double> y);
  /// Adds the points (x[i], y[i]), not joined.
  void points(std::string name, std::vector<double> x, std::vector<double> y);
};

/// The chart in ASCII, with one marker for each series, on a grid of `columns` by `rows`.
[[nodiscard]] std::string to_text(const Chart& chart, int columns = 66, int rows = 15);

/// Prints `to_text(chart)`.
std::ostream& operator<<(std::ostream& out, const Chart& chart);

/// The charts side by side in one SVG picture, which follows the viewer's light or dark scheme.
[[nodiscard]] std::string to_svg(const std::vector<Chart>& charts);

/// Writes `to_svg(charts)` to a file.
void save_svg(const std::vector<Chart>& charts, const std::string& path);

}  // namespace tapegrad::plot
