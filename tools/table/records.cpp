// Text into records, on libcsv. It is fed one line at a time, so that errors can name the line.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tools/table/options.hpp>
#include <tapegrad/tools/table/records.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cstring>

#include <csv.h>

namespace tapegrad::tools {
namespace {

// A quote inside a cell (5" nail) is plain text. But once a quoted cell runs past a line end, the
// rules are strict: otherwise a stray quote would silently swallow rows.
constexpr unsigned char lenient = CSV_REPALL_NL;
constexpr unsigned char strict = CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI;

class Parser {
 public:
  Parser(const std::string& file_name, char separator) : file_name_(file_name) {
    csv_init(&parser_, lenient);
    csv_set_delim(&parser_, separator);
  }
  ~Parser() { csv_free(&parser_); }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  /// Takes text with no line end but at its end. Returns the record, if that completes one.
  const Record* feed(std::string_view text) {
    const bool ends_line = text.back() == '\n' || text.back() == '\r';
    const bool ends_crlf = after_cr_ && text == "\n";
    after_cr_ = text.back() == '\r';
    if (ends_crlf && complete_) return nullptr;

    if (complete_) start_record();
    check(csv_parse(&parser_, text.data(), text.size(), on_cell, on_end, this) == text.size());
    if (ends_line && !ends_crlf) ++line_;
    if (ends_line && !complete_) csv_set_opts(&parser_, strict);
    return complete_ ? finish_record() : nullptr;
  }

  /// Returns the last record, if no line end followed it.
  const Record* finish() {
    if (complete_) return nullptr;
    csv_set_opts(&parser_, strict);
    check(csv_fini(&parser_, on_cell, on_end, this) == 0);
    return finish_record();
  }

 private:
  static void on_cell(void* bytes, std::size_t size, void* self) {
    Parser& parser = *static_cast<Parser*>(self);
    if (size > max_cell_bytes && parser.long_column_ == 0) {
      parser.long_column_ = parser.ends_.size() + 1;
    }
    if (size > 0) parser.text_.append(static_cast<const char*>(bytes), size);
    parser.ends_.push_back(parser.text_.size());
    parser.text_ += ' ';  // Halves of a character in two cells must not pass as a whole one.
  }

  static void on_end(int /*terminator*/, void* self) {
    static_cast<Parser*>(self)->complete_ = true;
  }

  template <class... Parts>
  [[noreturn]] void fail_at(std::size_t column, const Parts&... parts) const {
    fail(file_name_, "line ", record_.line, ", column ", column, ": ", parts...);
  }

  void start_record() {
    csv_set_opts(&parser_, lenient);
    text_.clear();
    ends_.clear();
    record_.line = line_;
    complete_ = false;
  }

  void check(bool parsed) {
    const std::size_t column = ends_.size() + 1;
    if (!parsed && csv_error(&parser_) != CSV_EPARSE) {
      fail_at(column, csv_strerror(csv_error(&parser_)));
    }
    if (!parsed) {
      split_cells();  // A binary file is a likelier cause than a stray quote.
      fail_at(column, "a quote opens here and is not closed; close it or remove it");
    }
    if (long_column_ != 0 || csv_get_buffer_size(&parser_) > 2 * max_cell_bytes) {
      fail_at(long_column_ != 0 ? long_column_ : column, "the cell is longer than the limit of ",
              max_cell_bytes, " bytes; shorten it, or look for a quote that is not closed");
    }
    if (ends_.size() > max_columns) {
      fail_at(max_columns + 1, "the row is wider than the limit of ", max_columns, " columns");
    }
  }

  void split_cells() {
    const bool all_text = is_text(text_);
    record_.cells.clear();
    std::size_t start = 0;
    for (const std::size_t end : ends_) {
      const std::string_view cell(text_.data() + start, end - start);
      if (!all_text && !is_text(cell)) {
        fail_at(record_.cells.size() + 1,
                "these bytes are not text in the expected encoding (UTF-8 by default). Save the "
                "file as CSV in UTF-8, or name its encoding, as in --encoding windows-1252 or "
                "--encoding utf-16");
      }
      record_.cells.push_back(trimmed(cell));
      start = end + 1;
    }
  }

  const Record* finish_record() {
    split_cells();
    return &record_;
  }

  const std::string& file_name_;
  csv_parser parser_{};
  std::string text_;               // The cells so far, end to end.
  std::vector<std::size_t> ends_;  // Where each of them ends.
  Record record_;
  std::size_t line_ = 1;
  std::size_t long_column_ = 0;
  bool complete_ = true;
  bool after_cr_ = false;
};

}  // namespace

bool Record::is_blank() const { return std::ranges::all_of(cells, &std::string_view::empty); }

void for_each_record(TextFile& file, char separator,
                     const std::function<bool(const Record&)>& visit) {
  Parser parser(file.name(), separator);
  file.rewind();
  for (std::string_view piece = file.next_piece(); !piece.empty(); piece = file.next_piece()) {
    while (!piece.empty()) {
      // A piece is followed by a NUL, so strcspn stays inside it.
      const std::string_view line = piece.substr(0, std::strcspn(piece.data(), "\r\n") + 1);
      piece.remove_prefix(line.size());
      const Record* record = parser.feed(line);
      if (record != nullptr && !visit(*record)) return;
    }
  }
  if (const Record* record = parser.finish()) visit(*record);
}

}  // namespace tapegrad::tools
