// Numbers as people write them: 1234.5, 1.234,5, 1 234,5, ($1,234.50), 45%, 12 kg.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tapegrad::tools {

/// What one cell shows about a number.
struct Number {
  double value = 0;         ///< With a doubtful mark read as the decimal mark.
  char decimal = 0;         ///< The decimal mark that the spelling proves: '.' in 1.5 or 1,000,000.
  char doubtful = 0;        ///< The mark in 1,234 or 1.234, which could be either kind.
  bool grouped = false;     ///< Whether it surely has thousands marks.
  std::string_view unit{};  ///< A currency sign before it, or a unit after it.

  /// The value in a column whose decimal mark is `mark`.
  double value_with(char mark) const;
};

/// The number in `cell`, if the whole cell is one. Infinity and NaN are not numbers here.
std::optional<Number> scan_number(std::string_view cell);

/// The shortest spelling of `value` that reads back exactly, with a decimal point.
std::string spell_number(double value);

/// `value` to `digits` significant digits, with a decimal point.
std::string spell_number(double value, int digits);

/// Whether `cell` means "no value" in any column: empty, NA, NaN, null, ? and the like.
bool is_missing(std::string_view cell);

/// Whether `cell` means "no value" among numbers. "None" and "-" do, though they can be categories.
bool is_missing_number(std::string_view cell);

}  // namespace tapegrad::tools
