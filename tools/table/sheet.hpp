// A file as named columns and rows of equal width.
#pragma once

#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tools/table/header.hpp>
#include <tapegrad/tools/table/names.hpp>
#include <tapegrad/tools/table/options.hpp>
#include <tapegrad/tools/table/records.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace tapegrad::tools {

/// An open table whose cells are still text. Its rows can be read any number of times.
class Sheet {
 public:
  /// Opens `path`, and finds the header by the `wanted` column names.
  Sheet(const std::string& path, const std::vector<std::string>& wanted, ReadOptions options);

  /// The path, for messages.
  const std::string& name() const { return file_.name(); }
  /// The options that it was opened with.
  const ReadOptions& options() const { return options_; }
  /// The columns' names.
  const Names& columns() const { return columns_; }
  /// What stands between cells.
  char separator() const { return header_.separator; }

  /// Calls `visit` on each row below the header that is not blank. A ragged row is an error.
  /// Cells that hold one of the options' missing words come as empty ones.
  void for_each_row(const std::function<void(const Record&)>& visit);

  /// What the last reading skipped: titles, and rows of empty cells.
  Notes notes() const;

  /// "line 7, column 2 ('area')", for the column with index `column`.
  std::string place(std::size_t line, std::size_t column) const;

  /// Throws an Error that names the file, the line and the column.
  template <class... Parts>
  [[noreturn]] void fail_at(std::size_t line, std::size_t column, const Parts&... parts) const {
    fail(name(), place(line, column), ": ", parts...);
  }

 private:
  bool repeats_header(const Record& record) const;
  void check_width(const Record& record, std::size_t first_width) const;

  TextFile file_;
  ReadOptions options_;
  Header header_;
  Names columns_;
  std::size_t empty_rows_ = 0;
  std::size_t repeated_headers_ = 0;
};

}  // namespace tapegrad::tools
