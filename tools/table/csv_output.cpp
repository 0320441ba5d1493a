// Writing CSV that is safe to open in a spreadsheet.
#include <tapegrad/tools/table/csv_output.hpp>
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <csv.h>

namespace tapegrad::tools {
namespace {

bool could_run(std::string_view text) {
  // Spreadsheets skip spaces, and take full-width signs for the usual ones.
  const std::string plain = normalized(text);
  if (plain.find_first_of("=+-@") != 0) return false;
  if (plain.find('D') != std::string::npos) return true;  // To them, -1D+3 is no number.
  const std::optional<Number> number = scan_number(text);
  return !number || !(number->unit.empty() || number->unit == "%");
}

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string cell = (could_run(text) ? "'" : "") + std::string(text);
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  std::string in_quotes(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
  csv_write(in_quotes.data(), in_quotes.size(), cell.data(), cell.size());
  return in_quotes;
}

}  // namespace tapegrad::tools
