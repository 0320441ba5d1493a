// How one column becomes some of the network's inputs.
#include <tapegrad/tools/model/input.hpp>
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tapegrad::tools {
namespace {

constexpr std::size_t rows_for_quantiles = 10'000;
constexpr double spans_beyond_range = 3;

/// The values in `rows` that are not missing.
std::vector<double> values_in(const Column& column, Rows rows) {
  std::vector<double> values;
  values.reserve(rows.size());
  for (const std::size_t row : rows) {
    if (!std::isnan(column[row])) values.push_back(column[row]);
  }
  return values;
}

Scaling scaling_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  double sum = 0;
  for (const double value : values) sum += value - values[0];  // Exactly 0 for a constant.
  const double mean = values[0] + sum / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / count)};
}

/// The distances from `centre` that are not 0, sorted.
std::vector<double> distances_from(double centre, const std::vector<double>& values) {
  std::vector<double> distances;
  for (const double value : values) {
    if (value != centre) distances.push_back(std::abs(value - centre));
  }
  std::ranges::sort(distances);
  return distances;
}

/// A squash about the densest tenth of the values, if a few large ones dominate the deviation.
std::optional<Squash> fit_squash(const std::vector<double>& sorted, double deviation) {
  const std::vector<double> spread = distances_from(sorted[sorted.size() / 2], sorted);
  if (spread.size() < 10 || deviation < 3 * spread[spread.size() / 2]) return std::nullopt;

  const std::size_t tenth = sorted.size() / 10;
  std::size_t densest = 0;
  for (std::size_t i = 0; i + tenth < sorted.size(); ++i) {
    if (sorted[i + tenth] - sorted[i] < sorted[densest + tenth] - sorted[densest]) densest = i;
  }
  Squash squash{.centre = sorted[densest + tenth / 2]};
  const std::vector<double> distances = distances_from(squash.centre, sorted);
  squash.width = std::max(distances[distances.size() / 10], 1e-30 * deviation);
  std::vector<double> squashed = sorted;
  for (double& value : squashed) value = squash(value);
  squash.scaling = scaling_of(squashed);
  return squash.scaling.scale > 0 ? std::optional(squash) : std::nullopt;
}

/// Returns whether the numbers vary.
bool fit_numbers(Input& input, std::vector<double> values) {
  input.scaling = scaling_of(values);
  const auto [low, high] = std::ranges::minmax(values);
  input.low = low - spans_beyond_range * (high - low);
  input.high = high + spans_beyond_range * (high - low);

  values.resize(std::min(values.size(), rows_for_quantiles));
  std::ranges::sort(values);
  input.fill = values[values.size() / 2];
  if (input.scaling.scale == 0) {
    input.scaling.scale = 1;
    return false;
  }
  input.squash = fit_squash(values, input.scaling.scale);
  return true;
}

/// Keeps the categories among `values`. Returns whether there are several.
bool fit_categories(Input& input, Column& column, const std::vector<double>& values) {
  std::vector<double> counts(column.labels.size());
  for (const double value : values) ++counts[static_cast<std::size_t>(value)];
  std::vector<float> new_place(counts.size(), Input::unseen);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    new_place[i] = static_cast<float>(input.labels.size());
    input.labels.push_back(column.labels[i]);
    input.shares.push_back(counts[i] / static_cast<double>(values.size()));
  }
  for (float& cell : column.cells) {
    if (!std::isnan(cell)) cell = new_place[static_cast<std::size_t>(cell)];
  }
  column.labels = input.labels;
  return input.labels.size() > 1;
}

}  // namespace

double Squash::operator()(double x) const { return scaling(std::asinh((x - centre) / width)); }

std::size_t Input::width() const {
  const std::size_t for_numbers = squash ? 2 : 1;
  return (is_categorical() ? labels.size() : for_numbers) + (marks_missing ? 1 : 0);
}

void Input::encode(double value, float* out) const {
  const bool missing = std::isnan(value);
  if (!is_categorical()) {
    const double x = missing ? fill : std::clamp(value, low, high);
    out[0] = static_cast<float>(scaling(x));
    if (squash) out[1] = static_cast<float>((*squash)(x));
  } else if (missing || value == unseen) {
    std::ranges::copy(shares, out);
  } else {
    std::fill_n(out, labels.size(), 0.0F);
    out[static_cast<std::size_t>(value)] = 1;
  }
  if (marks_missing) out[width() - 1] = missing ? 1 : 0;
}

std::string Input::note_on_filling(std::size_t count) const {
  return in_quotes(name) + ": filled " + counted(count, "missing cell") + " with " +
         (is_categorical() ? "the average category"
                           : "the training median, " + spell_number(fill, 6));
}

std::size_t width_of(const std::vector<Input>& inputs) {
  return std::transform_reduce(inputs.begin(), inputs.end(), std::size_t{0}, std::plus(),
                               [](const Input& input) { return input.width(); });
}

Scaling fit_scaling(const Column& column, Rows rows) { return scaling_of(values_in(column, rows)); }

std::optional<Input> fit_input(Column& column, Rows rows) {
  std::vector<double> values = values_in(column, rows);
  if (values.empty()) return std::nullopt;
  Input input{
      .name = column.name, .marks_missing = values.size() < rows.size(), .unit = column.unit};
  const bool varies = column.is_categorical() ? fit_categories(input, column, values)
                                              : fit_numbers(input, std::move(values));
  return varies || input.marks_missing ? std::optional(input) : std::nullopt;
}

}  // namespace tapegrad::tools
