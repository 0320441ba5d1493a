// Where a chart's ticks and points fall, whatever it is drawn on.
#pragma once

#include <tapegrad/tools/plot/plot.hpp>

#include <string>
#include <vector>

namespace tapegrad::plot {

/// A place in the plotting area: (0, 0) is the bottom left and (1, 1) the top right.
struct Point {
  double x;
  double y;
};

/// Points joined in order. A stroke of one point is a dot.
using Stroke = std::vector<Point>;

/// A labelled place along an axis, from 0 to 1.
struct Tick {
  double at;
  std::string label;
};

/// A chart scaled into the unit square.
struct Layout {
  std::vector<Tick> x_ticks;
  std::vector<Tick> y_ticks;
  std::vector<std::vector<Stroke>> strokes;  ///< One list for each series.
};

/// Chooses the axes that hold every drawable point.
Layout lay_out(const Chart& chart);

}  // namespace tapegrad::plot
