// Text into records of cells, each with its line number.
#pragma once

#include <tapegrad/tools/table/text_file.hpp>

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace tapegrad::tools {

/// One row of a file. Its cells are trimmed, valid UTF-8, and last only until the next record.
struct Record {
  std::size_t line = 0;  ///< Where it starts, counting from 1.
  std::vector<std::string_view> cells{};

  /// Whether no cell has any text.
  bool is_blank() const;
};

/// Calls `visit` on each record from the start of `file`, until it returns false.
void for_each_record(TextFile& file, char separator,
                     const std::function<bool(const Record&)>& visit);

}  // namespace tapegrad::tools
