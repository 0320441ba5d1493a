// Finding a table's separator and its header, below any title.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tools/table/header.hpp>
#include <tapegrad/tools/table/names.hpp>
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/records.hpp>

#include <algorithm>
#include <exception>
#include <tuple>
#include <unordered_set>

namespace tapegrad::tools {
namespace {

constexpr std::size_t rows_to_try = 100;
constexpr std::size_t bytes_to_try = 300'000;

/// How much a row looks like the header. Earlier fields count for more.
struct Score {
  std::size_t wanted = 0;  // Names that the caller looks for.
  bool fits = false;       // Most rows below are as wide as this one.
  bool is_split = false;   // It has several cells.
  std::size_t words = 0;   // Cells that are no numbers and do not recur. Titles and data have few.

  friend bool operator<(const Score& a, const Score& b) {
    return std::tie(a.wanted, a.fits, a.is_split, a.words) <
           std::tie(b.wanted, b.fits, b.is_split, b.words);
  }
};

/// Which cells of a row stand in the same column of a different row too, as categories do.
std::vector<bool> recurring_cells(const std::vector<Header>& rows, std::size_t row) {
  const std::vector<std::string>& cells = rows[row].names;
  std::vector<bool> recurs(cells.size());
  for (const Header& other : rows) {
    if (other.names.size() != cells.size() || other.names == cells) continue;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (other.names[i] == cells[i]) recurs[i] = true;
    }
  }
  return recurs;
}

/// Whether the row above is as wide and, unlike a title, fills its cells. A corner may be empty.
bool follows_full_row(const std::vector<Header>& rows, std::size_t row) {
  if (row == 0) return false;
  const std::vector<std::string>& above = rows[row - 1].names;
  return above.size() == rows[row].names.size() &&
         std::find(above.begin() + 1, above.end(), "") == above.end();
}

/// Whether the cell below is a word.
bool heads_a_word(const std::vector<Header>& rows, std::size_t row, std::size_t column) {
  if (row + 1 == rows.size() || column >= rows[row + 1].names.size()) return false;
  const std::string& below = rows[row + 1].names[column];
  return !is_missing_number(below) && !scan_number(below);
}

Score score_of(const std::vector<Header>& rows, std::size_t row,
               const std::unordered_set<std::string>& wanted_keys) {
  Score score;
  std::unordered_set<std::string> found;
  const std::vector<std::string>& names = rows[row].names;
  const std::vector<bool> recurs = recurring_cells(rows, row);
  bool found_only_recurring = true;
  std::size_t numbers_over_words = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    if (std::string key = name_key(names[i]); wanted_keys.contains(key)) {
      found.insert(std::move(key));
      found_only_recurring = found_only_recurring && recurs[i];
    }
    if (recurs[i]) continue;
    if (!scan_number(names[i])) {
      ++score.words;
    } else if (heads_a_word(rows, row, i)) {
      ++numbers_over_words;
    }
  }
  // A class may be spelled like the name that is looked for.
  const bool is_data = found_only_recurring &&
                       2 * (score.words + numbers_over_words) < names.size() &&
                       follows_full_row(rows, row);
  score.wanted = is_data ? 0 : found.size();

  std::size_t as_wide = 0;
  for (std::size_t below = row + 1; below < rows.size(); ++below) {
    if (rows[below].names.size() == rows[row].names.size()) ++as_wide;
  }
  score.is_split = names.size() > 1;
  score.fits = 2 * as_wide > rows.size() - row - 1;
  return score;
}

/// Appends the first rows that are not blank, each as the header that it would be.
void sample_rows(TextFile& file, char separator, std::vector<Header>& rows) {
  std::size_t bytes = 0;
  for_each_record(file, separator, [&](const Record& record) {
    if (record.is_blank()) return true;
    rows.push_back(
        {separator, record.line, rows.size(), {record.cells.begin(), record.cells.end()}});
    for (const std::string_view cell : record.cells) bytes += cell.size() + 1;
    return rows.size() < rows_to_try && (bytes < bytes_to_try || rows.size() < 5);
  });
}

}  // namespace

Header find_header(TextFile& file, const std::vector<std::string>& wanted) {
  std::unordered_set<std::string> wanted_keys;
  for (const std::string& name : wanted) wanted_keys.insert(name_key(name));

  Header best;
  Score best_score;
  std::exception_ptr first_error;
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<Header> rows;
    try {
      sample_rows(file, separator, rows);
    } catch (const Error&) {
      // The wrong separator may be to blame. If not, the error comes again with the full reading.
      if (!first_error) first_error = std::current_exception();
    }
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Score score = score_of(rows, row, wanted_keys);
      if (best.names.empty() || best_score < score) {
        best = rows[row];
        best_score = score;
      }
    }
  }
  if (first_error && best_score.wanted == 0 && best_score.words <= 1) {
    std::rethrow_exception(first_error);
  }
  if (best.names.empty()) fail(file.name(), "the file is empty");
  return best;
}

}  // namespace tapegrad::tools
