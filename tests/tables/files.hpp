// Tables for tests: written from text, read back, and compared.
#pragma once

#include <tapegrad/tools/table/table.hpp>

#include <functional>
#include <sstream>
#include <string>

#include "support/scratch.hpp"

/// `header`, then `row(0)` to `row(count - 1)`, each on a line.
inline std::string lines(const std::string& header, int count,
                         const std::function<std::string(int)>& row) {
  std::string text = header + '\n';
  for (int i = 0; i < count; ++i) text += row(i) + '\n';
  return text;
}

/// `text` with each `from` replaced.
inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// Reads `text` as a file would be read. The target is "y" unless the options say otherwise.
inline tapegrad::tools::Table table_from(const std::string& text,
                                         tapegrad::tools::TableOptions options = {}) {
  if (options.target.empty()) options.target = "y";
  const Scratch scratch;
  return tapegrad::tools::read_table(scratch.holding(text), options);
}

/// The values of a column: "1.5 - red", where "-" is a missing cell.
inline std::string values_of(const tapegrad::tools::Column& column) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  for (std::size_t row = 0; row < column.cells.size(); ++row) {
    const double value = column[row];
    if (row > 0) out << ' ';
    if (value != value) {
      out << '-';
    } else if (column.is_categorical()) {
      out << column.labels.at(static_cast<std::size_t>(value));
    } else {
      out << value;
    }
  }
  return out.str();
}

/// The values of each input, and last the target's, with " | " between them.
inline std::string values_of(const tapegrad::tools::Table& table) {
  std::string text;
  for (const auto& column : table.inputs) text += values_of(column) + " | ";
  return text + values_of(table.target);
}

/// The notes, one on each line.
inline std::string joined(const tapegrad::tools::Notes& notes) {
  return lines("", static_cast<int>(notes.size()), [&](int i) { return notes[i]; });
}
