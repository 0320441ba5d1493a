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
  std::size_t words = 0;   // Cells that are not numbers. A title has few.

  friend bool operator<(const Score& a, const Score& b) {
    return std::tie(a.wanted, a.fits, a.words) < std::tie(b.wanted, b.fits, b.words);
  }
};

Score score_of(const std::vector<Header>& rows, std::size_t row,
               const std::unordered_set<std::string>& wanted_keys) {
  Score score;
  std::unordered_set<std::string> found;
  for (const std::string& name : rows[row].names) {
    if (name.empty()) continue;
    if (std::string key = name_key(name); wanted_keys.contains(key)) found.insert(std::move(key));
    if (!scan_number(name)) ++score.words;
  }
  score.wanted = found.size();

  std::size_t as_wide = 0;
  for (std::size_t below = row + 1; below < rows.size(); ++below) {
    if (rows[below].names.size() == rows[row].names.size()) ++as_wide;
  }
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
