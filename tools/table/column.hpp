// One column of values, in four bytes a cell.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace tapegrad::tools {

/// Numbers, or categories. A number is held as a float32 distance from `origin`, in steps of
/// `step`, so that 1700000000.25 and 1e-60 keep the digits in which their columns vary.
struct Column {
  std::string name{};
  std::string unit{};                 ///< What stood beside each number, such as "$" or "kg".
  std::vector<std::string> labels{};  ///< The categories; none in a column of numbers.
  double origin = 0;
  double step = 1;
  std::vector<float> cells{};

  /// Whether it holds categories.
  bool is_categorical() const { return !labels.empty(); }
  /// The number in `row`, or its category's place in `labels`; NaN if the cell is missing.
  double operator[](std::size_t row) const { return value_of(cells[row]); }
  /// The same for one of `cells`.
  double value_of(float cell) const { return origin + step * cell; }
  /// Adds a row.
  void push_back(double value) { cells.push_back(static_cast<float>((value - origin) / step)); }
};

}  // namespace tapegrad::tools
