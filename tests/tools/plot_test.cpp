// Charts put points where they belong, survive any numbers, and keep names as text.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tools/plot/layout.hpp>
#include <tapegrad/tools/plot/plot.hpp>

#include <cmath>
#include <limits>
#include <set>

#include "support/catch.hpp"

namespace plot = tapegrad::plot;

namespace {

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::vector<std::string> labels(const std::vector<plot::Tick>& ticks) {
  std::vector<std::string> all;
  all.reserve(ticks.size());
  for (const plot::Tick& tick : ticks) all.push_back(tick.label);
  return all;
}

}  // namespace

TEST_CASE("a terminal chart draws each series with its own marker", "[plot]") {
  plot::Chart chart{.title = "Title", .x_label = "x", .y_label = "y"};
  chart.line("rising", {0, 4}, {0, 4});
  chart.points("corner", {0}, {4});
  CHECK(plot::to_text(chart, 5, 5) ==
        "Title\n"
        " y\n"
        " 4 +o   *\n"
        " 3 +   *\n"
        " 2 +  *\n"
        " 1 + *\n"
        " 0 +*\n"
        "   ++-+-+\n"
        "    0 2 4\n"
        "    x    * rising   o corner\n");
}

TEST_CASE("series that coincide all show in a terminal", "[plot]") {
  plot::Chart chart;
  for (int i = 0; i < 3; ++i) chart.line("", {0, 0});
  CHECK(contains(plot::to_text(chart, 12, 3), "*o+o*+*o+o*+"));
}

TEST_CASE("a log axis spaces powers of ten evenly, with gaps for what it cannot show", "[plot]") {
  plot::Chart chart{.log_y = true};
  chart.line("loss", {1, 0.01, 0, NAN, INFINITY, -1, 1e-4});
  const plot::Layout layout = plot::lay_out(chart);
  CHECK(labels(layout.y_ticks) == std::vector<std::string>{"1e-4", "0.001", "0.01", "0.1", "1"});
  REQUIRE(layout.strokes[0].size() == 2);
  CHECK(layout.strokes[0][0][1].y == 0.5);
  CHECK(layout.strokes[0][1].size() == 1);
}

TEST_CASE("any range of numbers gets distinct ticks and points inside the chart", "[plot]") {
  constexpr double largest = std::numeric_limits<double>::max();
  const std::vector<std::vector<double>> cases = {
      {}, {NAN}, {0}, {5, 5}, {-largest, largest}, {largest}, {0, 5e-324}, {1e9, 1e9 + 0.01}};
  for (const bool log_y : {false, true}) {
    for (const auto& values : cases) {
      plot::Chart chart{.log_y = log_y};
      chart.line("values", values);
      const plot::Layout layout = plot::lay_out(chart);
      const auto ticks = labels(layout.y_ticks);
      CAPTURE(log_y, values, ticks);
      CHECK(!ticks.empty());
      CHECK(std::set(ticks.begin(), ticks.end()).size() == ticks.size());
      CHECK(contains(plot::to_text(chart), "values"));
      CHECK(!contains(plot::to_svg({chart}), "nan"));
    }
  }
}

TEST_CASE("names stay text in a terminal and in SVG", "[plot]") {
  const std::string name = "</text><script>&\x1b[2J\nnaïve caf\xe9 \xc2\x9b";
  plot::Chart chart{.title = name, .x_label = name, .y_label = name};
  chart.line(name, {1, 2});
  CHECK(!contains(plot::to_text(chart), "\x1b"));
  CHECK(!contains(plot::to_text(chart), "\x9b"));
  const std::string svg = plot::to_svg({chart});
  CHECK(!contains(svg, "<script"));
  CHECK(contains(svg, "&lt;/text&gt;&lt;script&gt;&amp; [2J naïve caf\ufffd  <"));
}

TEST_CASE("a chart that cannot be drawn or saved is an error", "[plot]") {
  plot::Chart chart;
  CHECK_THROWS_AS(plot::to_text(chart, 1, 10), tapegrad::Error);
  CHECK_THROWS_AS(plot::save_svg({chart}, "no/such/folder/chart.svg"), tapegrad::Error);
  chart.line("ragged", {1, 2}, {1});
  CHECK_THROWS_AS(plot::to_text(chart), tapegrad::Error);
}
