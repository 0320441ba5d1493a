// A file as named columns and rows of equal width.
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/sheet.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>

namespace tapegrad::tools {

Sheet::Sheet(const std::string& path, const std::vector<std::string>& wanted, ReadOptions options)
    : file_(path, options.encoding),
      options_(std::move(options)),
      header_(find_header(file_, wanted)),
      columns_(header_.names) {
  for (const std::string& word : options_.missing) {
    if (!is_text(word)) fail("--missing", in_quotes(word), " is not UTF-8");
  }
}

void Sheet::for_each_row(const std::function<void(const Record&)>& visit) {
  empty_rows_ = 0;
  repeated_headers_ = 0;
  std::size_t first_width = 0;
  Record row;
  for_each_record(file_, header_.separator, [&](const Record& record) {
    if (record.line <= header_.line) return true;
    if (record.is_blank()) {
      if (!record.cells.empty()) ++empty_rows_;
      return true;
    }
    if (repeats_header(record)) {
      ++repeated_headers_;
      return true;
    }
    if (first_width == 0) first_width = record.cells.size();
    check_width(record, first_width);
    row = record;
    row.cells.resize(header_.names.size());
    for (const std::string_view word : options_.missing) {
      std::ranges::replace(row.cells, word, std::string_view());
    }
    visit(row);
    return true;
  });
}

// Files that were joined end to end have one. Under names such as 0, 1, 2 or x, y it could be data.
bool Sheet::repeats_header(const Record& record) const {
  const auto is_word = [](const std::string& name) {
    return name.size() > 1 && !scan_number(name);
  };
  return record.cells.size() > 1 && std::ranges::equal(record.cells, header_.names) &&
         std::ranges::any_of(header_.names, is_word);
}

// Some programs end the header, or every row, with spare separators. Any other difference in width
// means that cells have moved into the wrong columns.
void Sheet::check_width(const Record& record, std::size_t first_width) const {
  const std::size_t width = record.cells.size();
  const std::size_t expected = header_.names.size();
  if (width == expected) return;
  const auto is_empty = [](std::string_view cell) { return cell.empty(); };
  const std::size_t shared = std::min(width, expected);
  const auto skip = static_cast<std::ptrdiff_t>(shared);
  if (width == first_width &&
      std::all_of(record.cells.begin() + skip, record.cells.end(), is_empty) &&
      std::all_of(header_.names.begin() + skip, header_.names.end(), is_empty)) {
    return;
  }
  fail_at(record.line, shared, "the row has ", counted(width, "cell"), " but the header (line ",
          header_.line, ") has ", expected,
          width < expected ? "; complete the row or delete it"
                           : "; put quotes around a cell that contains the separator");
}

Notes Sheet::notes() const {
  Notes notes;
  if (header_.rows_above > 0) {
    notes.push_back("skipped " + counted(header_.rows_above, "row") + " above the header on line " +
                    std::to_string(header_.line));
  }
  if (empty_rows_ > 0)
    notes.push_back("skipped " + counted(empty_rows_, "row") + " of empty cells");
  if (repeated_headers_ > 0) {
    notes.push_back("skipped " + counted(repeated_headers_, "repeat") + " of the header");
  }
  return notes;
}

std::string Sheet::place(std::size_t line, std::size_t column) const {
  std::string text = "line " + std::to_string(line) + ", column " + std::to_string(column + 1);
  if (column < header_.names.size()) text += " (" + in_quotes(header_.names[column]) + ")";
  return text;
}

}  // namespace tapegrad::tools
