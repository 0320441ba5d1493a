// How to read a table's file, and how large a table may be.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace tapegrad::tools {

/// The most columns in a row.
inline constexpr std::size_t max_columns = 10'000;
/// The most bytes in a cell.
inline constexpr std::size_t max_cell_bytes = 65'536;
/// The most categories in a column, and so the most classes.
inline constexpr std::size_t max_categories = 1'000;
/// The largest size of a number. Sums of squares stay finite below it.
inline constexpr double max_magnitude = 1e100;

/// What a file cannot say about itself.
struct ReadOptions {
  std::string encoding{};              ///< A name that iconv knows; empty means UTF-8.
  char decimal = 0;                    ///< '.' or ','; 0 means that the numbers must show which.
  std::vector<std::string> missing{};  ///< Words that mean "no value", besides the usual ones.
};

/// Sentences for the user, about everything that was filled, left out or read in a special way.
using Notes = std::vector<std::string>;

}  // namespace tapegrad::tools
