// Drawing a chart in ASCII.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tensor/plain_text.hpp>
#include <tapegrad/tools/plot/layout.hpp>
#include <tapegrad/tools/plot/plot.hpp>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <string_view>

namespace tapegrad::plot {
namespace {

constexpr int largest_side = 1000;

char marker(std::size_t series) {
  constexpr std::string_view markers = "*o+x#@";
  return markers[series % markers.size()];
}

std::size_t cell(double fraction, std::size_t cells) {
  return static_cast<std::size_t>(std::lround(fraction * static_cast<double>(cells - 1)));
}

using Grid = std::vector<std::string>;  // the top row comes first

// Where series coincide they share the cells, so that none is hidden: the second takes every second
// cell, the third every third, and so on.
void draw(Grid& grid, Point from, Point to, std::size_t series) {
  const std::size_t rows = grid.size();
  const std::size_t columns = grid[0].size();
  const double length = std::max(std::abs(to.x - from.x) * static_cast<double>(columns),
                                 std::abs(to.y - from.y) * static_cast<double>(rows));
  const int steps = static_cast<int>(length) + 1;
  for (int step = 0; step <= steps; ++step) {
    const double t = static_cast<double>(step) / steps;
    const std::size_t row = cell(1 - std::lerp(from.y, to.y, t), rows);
    const std::size_t column = cell(std::lerp(from.x, to.x, t), columns);
    char& mark = grid[row][column];
    if (mark == ' ' || (row + column) % (series + 1) == 0) mark = marker(series);
  }
}

Grid draw_series(const Layout& layout, int columns, int rows) {
  Grid grid(static_cast<std::size_t>(rows), std::string(static_cast<std::size_t>(columns), ' '));
  for (std::size_t series = 0; series < layout.strokes.size(); ++series) {
    for (const Stroke& stroke : layout.strokes[series]) {
      Point from = stroke.front();
      for (const Point to : stroke) {
        draw(grid, from, to, series);
        from = to;
      }
    }
  }
  return grid;
}

// The rule under the grid and the line of labels under that. A label with no room is left out.
std::string x_axis(const std::vector<Tick>& ticks, std::size_t margin, std::size_t columns) {
  std::string rule = std::string(margin - 1, ' ') + '+' + std::string(columns, '-');
  std::string labels;
  for (const Tick& tick : ticks) {
    const std::size_t column = margin + cell(tick.at, columns);
    const std::size_t start = column - std::min(column, tick.label.size() / 2);
    if (start <= labels.size()) continue;
    rule[column] = '+';
    labels.resize(start, ' ');
    labels += tick.label;
  }
  return rule + '\n' + labels + '\n';
}

std::string legend(const Chart& chart) {
  std::string text = chart.x_label.empty() ? "" : plain_text(chart.x_label) + "    ";
  for (std::size_t i = 0; i < chart.series.size(); ++i) {
    if (chart.series[i].name.empty()) continue;
    text += std::string{marker(i), ' '} + plain_text(chart.series[i].name) + "   ";
  }
  return text;
}

std::string as_line(std::string text) {
  text.erase(text.find_last_not_of(' ') + 1);
  return text.empty() ? text : text + '\n';
}

}  // namespace

std::string to_text(const Chart& chart, int columns, int rows) {
  if (std::min(columns, rows) < 2 || std::max(columns, rows) > largest_side) {
    fail("plot", "got a grid of ", columns, " by ", rows, "; give each side from 2 to ",
         largest_side);
  }
  const Layout layout = lay_out(chart);
  const Grid grid = draw_series(layout, columns, rows);

  std::vector<std::string> labels(grid.size());
  std::size_t label_width = 0;
  for (const Tick& tick : layout.y_ticks) {
    labels[cell(1 - tick.at, grid.size())] = tick.label;
    label_width = std::max(label_width, tick.label.size());
  }
  const std::size_t margin = label_width + 3;

  std::string text = as_line(plain_text(chart.title)) + as_line(' ' + plain_text(chart.y_label));
  for (std::size_t row = 0; row < grid.size(); ++row) {
    const std::string padding(margin - 2 - labels[row].size(), ' ');
    text += as_line(padding + labels[row] + (labels[row].empty() ? " |" : " +") + grid[row]);
  }
  text += x_axis(layout.x_ticks, margin, grid[0].size());
  return text + as_line(std::string(margin, ' ') + legend(chart));
}

std::ostream& operator<<(std::ostream& out, const Chart& chart) { return out << to_text(chart); }

}  // namespace tapegrad::plot
