// A table read for training: typed input columns and a target.
#pragma once

#include <tapegrad/tools/table/column.hpp>
#include <tapegrad/tools/table/options.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tapegrad::tools {

/// What to predict: one of some classes, or an amount. `automatic` lets the target's cells decide.
enum class Task : std::uint8_t { automatic, classification, regression };

/// Which columns to read, and how.
struct TableOptions {
  std::string target{};
  Task task = Task::automatic;
  std::vector<std::string> ignore{};       ///< Columns to leave out.
  std::vector<std::string> categorical{};  ///< Columns to read as categories, whatever they hold.
  std::vector<std::string> numeric{};      ///< Columns to read as amounts, whatever their names.
  ReadOptions read{};
};

/// The rows that have a target.
struct Table {
  std::vector<Column> inputs{};
  Column target{};                           ///< Categorical for classification.
  std::vector<std::string> missing_words{};  ///< From the options; a model remembers them.
  Notes notes{};

  /// The number of rows.
  std::size_t rows() const { return target.cells.size(); }
};

/// Reads the table at `path` twice: once to see what each column holds, and once for the values.
Table read_table(const std::string& path, const TableOptions& options);

}  // namespace tapegrad::tools
