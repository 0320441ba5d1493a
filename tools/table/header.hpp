// Finding a table's separator and its header, below any title.
#pragma once

#include <tapegrad/tools/table/text_file.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace tapegrad::tools {

/// The row that names the columns.
struct Header {
  char separator = ',';
  std::size_t line = 0;
  std::size_t rows_above = 0;  ///< Titles and the like; blank rows are not counted.
  std::vector<std::string> names{};
};

/// Tries each separator on the first rows, and picks the row that has most of the `wanted` names,
/// then the one that the rows below it fit best.
Header find_header(TextFile& file, const std::vector<std::string>& wanted);

}  // namespace tapegrad::tools
