// Adding series to a chart.
#include <tapegrad/tools/plot/plot.hpp>

#include <numeric>
#include <utility>

namespace tapegrad::plot {

void Chart::line(std::string name, std::vector<double> x, std::vector<double> y) {
  series.push_back({std::move(name), std::move(x), std::move(y), Style::line});
}

void Chart::line(std::string name, std::vector<double> y) {
  std::vector<double> x(y.size());
  std::iota(x.begin(), x.end(), 1.0);
  line(std::move(name), std::move(x), std::move(y));
}

void Chart::points(std::string name, std::vector<double> x, std::vector<double> y) {
  series.push_back({std::move(name), std::move(x), std::move(y), Style::points});
}

}  // namespace tapegrad::plot
