// The first reading of a column: what its cells look like, before any is given a value.
#pragma once

#include <tapegrad/tools/table/sheet.hpp>

#include <cstddef>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tapegrad::tools {

/// Whole numbers with no more different values than this can be classes.
inline constexpr std::size_t few_values = 20;

/// How many cells are of some sort, and the first of them, for messages.
struct Tally {
  std::size_t count = 0;
  std::size_t line = 0;
  std::string text{};

  /// Counts one more cell.
  void add(std::size_t cell_line, std::string_view cell);
  /// Whether there is any.
  explicit operator bool() const { return count > 0; }
};

/// What a column's numbers come to, if one of '.' and ',' is taken as the decimal mark.
struct Reading {
  Tally proofs{};    ///< Cells that can be read only with this mark.
  Tally doubtful{};  ///< Cells such as 1,234 that contain this mark.
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  bool whole = true;
};

/// The counts for one column. They take a fixed amount of memory.
struct Survey {
  std::size_t column = 0;
  std::size_t numbers = 0;
  std::map<std::string, Tally, std::less<>> units{};  ///< The numbers by unit; "" for none.
  Tally words{};                                      ///< Neither numbers nor missing.
  Tally padded{};                                     ///< Codes such as 00123.
  Tally huge{};                                       ///< Numbers past `max_magnitude`.
  bool grouped = false;                               ///< Some cell surely has thousands marks.
  Reading with_point{};
  Reading with_comma{};
  std::vector<double> values{};      ///< Different numbers, up to `few_values` + 1 of them.
  std::vector<std::string> texts{};  ///< Likewise, cells that are not bare numbers.

  /// Looks at this column's cell in `row`.
  void add(const Record& row);
  /// `with_point` or `with_comma`.
  const Reading& reading(char mark) const { return mark == ',' ? with_comma : with_point; }
  /// The unit that most of the numbers have.
  std::string usual_unit() const;
  /// The first cell that is neither missing nor a number with `unit`, and how many such there are.
  Tally strays(std::string_view unit) const;
  /// The decimal mark that this column alone proves, or 0.
  char proven_mark() const;
};

/// The decimal mark of each of `surveys`. A number column that proves none follows the others, and
/// a number that stays in doubt is an error. Any other column gets 0 if nothing shows its mark.
std::vector<char> decimal_marks(const Sheet& sheet, const std::vector<Survey>& surveys,
                                const std::vector<bool>& are_numbers, Notes& notes);

/// Throws, with line and column, unless each cell is missing or a number with `unit`.
void require_numbers(const Sheet& sheet, const Survey& survey, std::string_view unit,
                     std::string_view last_remedy);

/// The value of a cell in a surveyed number column, or NaN if it is missing.
double number_at(const Sheet& sheet, const Record& row, std::size_t column, char mark);

}  // namespace tapegrad::tools
