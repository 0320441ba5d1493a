// Drawing charts as SVG.
#include <tapegrad/tensor/file.hpp>
#include <tapegrad/tensor/plain_text.hpp>
#include <tapegrad/tools/plot/layout.hpp>
#include <tapegrad/tools/plot/plot.hpp>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace tapegrad::plot {
namespace {

// One panel, in pixels. Its legend hangs below.
constexpr double panel_width = 380;
constexpr double left = 64;
constexpr double right = 362;
constexpr double top = 44;
constexpr double bottom = 244;
constexpr double legend_top = 304;
constexpr double legend_row = 19;

// Okabe and Ito's colours, with a dash pattern each, so that no series depends on colour alone.
constexpr std::size_t looks = 6;
constexpr const char* style = R"(<style>
svg{font:13px system-ui,sans-serif}
text{fill:#1f2328} .paper{fill:#fff} .grid{stroke:#e1e4e8} .tick{fill:#59636e;font-size:12px}
.title{font-size:15px;font-weight:600}
path{fill:none;stroke-width:2.2;stroke-linejoin:round}
.s0{stroke:#0072b2} .s1{stroke:#d55e00;stroke-dasharray:7 4} .s2{stroke:#009e73;stroke-dasharray:2 3}
.s3{stroke:#cc79a7;stroke-dasharray:10 3 2 3} .s4{stroke:#e69f00;stroke-dasharray:14 4}
.s5{stroke:#56b4e9;stroke-dasharray:4 4} path.dots{stroke-dasharray:none;stroke-width:1.6}
@media (prefers-color-scheme:dark){
text{fill:#e6edf3} .paper{fill:#0d1117} .grid{stroke:#2a313c} .tick{fill:#9198a1}
.s0{stroke:#56b4e9} .s1{stroke:#f0883e} .s5{stroke:#f0e442}}
</style>
)";

// A small outline round the current point: a diamond, a cross or a square.
const char* dot(std::size_t series) {
  if (series % 3 == 0) return "m-3 0l3-3 3 3-3 3z";
  return series % 3 == 1 ? "m-2.5-2.5l5 5m0-5l-5 5" : "m-2-2h4v4h-4z";
}

std::string escaped(const std::string& text) {
  std::string markup;
  for (const char c : plain_text(text)) {
    if (c == '&') {
      markup += "&amp;";
    } else if (c == '<') {
      markup += "&lt;";
    } else if (c == '>') {
      markup += "&gt;";
    } else {
      markup += c;
    }
  }
  return markup;
}

double pixel_x(double fraction) { return left + fraction * (right - left); }
double pixel_y(double fraction) { return bottom - fraction * (bottom - top); }

void write_text(std::ostream& out, Point at, const char* attributes, const std::string& text) {
  if (text.empty()) return;
  out << "<text x='" << at.x << "' y='" << at.y << "' " << attributes << '>' << escaped(text)
      << "</text>\n";
}

void write_grid_line(std::ostream& out, Point from, Point to) {
  out << "<line class='grid' x1='" << from.x << "' y1='" << from.y << "' x2='" << to.x << "' y2='"
      << to.y << "'/>\n";
}

void write_axes(std::ostream& out, const Chart& chart, const Layout& layout) {
  write_text(out, {left, top - 18}, "class='title'", chart.title);
  for (const Tick& tick : layout.x_ticks) {
    const double x = pixel_x(tick.at);
    write_grid_line(out, {x, top}, {x, bottom});
    write_text(out, {x, bottom + 18}, "class='tick' text-anchor='middle'", tick.label);
  }
  for (const Tick& tick : layout.y_ticks) {
    const double y = pixel_y(tick.at);
    write_grid_line(out, {left, y}, {right, y});
    write_text(out, {left - 6, y + 4}, "class='tick' text-anchor='end'", tick.label);
  }
  write_text(out, {pixel_x(0.5), bottom + 36}, "text-anchor='middle'", chart.x_label);
  write_text(out, {-pixel_y(0.5), 16}, "text-anchor='middle' transform='rotate(-90)'",
             chart.y_label);
}

// A series and its entry in the legend are one path, so they always look alike.
void write_series(std::ostream& out, const Series& series, const std::vector<Stroke>& strokes,
                  std::size_t index) {
  const bool dots = series.style == Style::points;
  out << "<path class='s" << index % looks << (dots ? " dots" : "") << "' d='";
  for (const Stroke& stroke : strokes) {
    char command = 'M';
    for (const Point point : stroke) {
      out << command << pixel_x(point.x) << ' ' << pixel_y(point.y);
      command = 'L';
    }
    if (stroke.size() == 1) out << dot(index);
  }
  const double y = legend_top + legend_row * static_cast<double>(index);
  if (!series.name.empty()) {
    out << 'M' << (dots ? left + 14 : left) << ' ' << y - 4 << (dots ? dot(index) : "h28");
  }
  out << "'/>\n";
  write_text(out, {left + 36, y}, "class='legend'", series.name);
}

}  // namespace

std::string to_svg(const std::vector<Chart>& charts) {
  std::size_t most_series = 0;
  for (const Chart& chart : charts) most_series = std::max(most_series, chart.series.size());
  const double width = panel_width * static_cast<double>(charts.size());
  const double height = legend_top + legend_row * static_cast<double>(most_series);

  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << std::fixed << std::setprecision(1);
  out << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height
      << "' viewBox='0 0 " << width << ' ' << height << "'>\n"
      << style << "<rect class='paper' width='100%' height='100%'/>\n";
  double offset = 0;
  for (const Chart& chart : charts) {
    const Layout layout = lay_out(chart);
    out << "<g transform='translate(" << offset << ")'>\n";
    write_axes(out, chart, layout);
    for (std::size_t i = 0; i < chart.series.size(); ++i) {
      write_series(out, chart.series[i], layout.strokes[i], i);
    }
    out << "</g>\n";
    offset += panel_width;
  }
  out << "</svg>\n";
  return out.str();
}

void save_svg(const std::vector<Chart>& charts, const std::string& path) {
  write_file(path, {to_svg(charts)});
}

}  // namespace tapegrad::plot
