// How one column becomes some of the network's inputs.
#pragma once

#include <tapegrad/tools/table/column.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tapegrad::tools {

/// Places of rows in a table.
using Rows = std::span<const std::size_t>;

/// Standardises a number.
struct Scaling {
  double mean = 0;
  double scale = 1;

  /// (x - mean) / scale.
  double operator()(double x) const { return (x - mean) / scale; }
};

/// A second view of a heavy-tailed column, which tells its small values apart.
struct Squash {
  double centre = 0;
  double width = 1;
  Scaling scaling{};

  /// asinh((x - centre) / width), standardised: straight near the centre, logarithmic far from it.
  double operator()(double x) const;
};

/// One column's encoding, learned from the training rows alone.
struct Input {
  std::string name{};
  bool marks_missing = false;  ///< Whether a last 0/1 input says that the cell is missing.

  // For categories, one 0/1 input each:
  std::vector<std::string> labels{};
  std::vector<double> shares{};  ///< Of the training rows. They stand in for an unknown category.

  // For numbers, one input, and one more for the squash:
  std::string unit{};
  double fill = 0;  ///< The median, which stands in for a missing number.
  double low = 0;   ///< Numbers are held between these, which lie well outside the training range.
  double high = 0;
  Scaling scaling{};
  std::optional<Squash> squash{};

  /// The value that `encode` takes for a category that training never saw.
  static constexpr double unseen = -1;

  /// Whether the column holds categories.
  bool is_categorical() const { return !labels.empty(); }
  /// How many of the network's inputs it fills.
  std::size_t width() const;
  /// Writes `width()` inputs, for a number, a place in `labels`, `unseen`, or NaN if missing.
  void encode(double value, float* out) const;
  /// A note that says how `count` missing cells were filled.
  std::string note_on_filling(std::size_t count) const;
};

/// The sum of the inputs' widths.
std::size_t width_of(const std::vector<Input>& inputs);

/// The mean and the standard deviation of `column` over `rows`. The scale is 0 if it is constant.
Scaling fit_scaling(const Column& column, Rows rows);

/// The encoding of `column`, or nothing if it is constant over `rows`, which are in random order.
/// The column's categories are renumbered to match.
std::optional<Input> fit_input(Column& column, Rows rows);

}  // namespace tapegrad::tools
