// The first reading of a column, and what it shows about decimal marks.
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/survey.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>

namespace tapegrad::tools {
namespace {

constexpr std::size_t most_units = 16;

constexpr char other_mark(char mark) { return mark == '.' ? ',' : '.'; }
constexpr const char* mark_name(char mark) { return mark == '.' ? "point" : "comma"; }

template <class Item, class Value>
void add_sample(std::vector<Item>& samples, Value value) {
  if (samples.size() > few_values) return;
  if (std::find(samples.begin(), samples.end(), value) == samples.end())
    samples.emplace_back(value);
}

void add_reading(Reading& reading, char mark, const Number& number, std::size_t line,
                 std::string_view cell) {
  if (number.decimal == mark) reading.proofs.add(line, cell);
  if (number.doubtful == mark) reading.doubtful.add(line, cell);
  const double value = number.value_with(mark);
  reading.low = std::min(reading.low, value);
  reading.high = std::max(reading.high, value);
  reading.whole = reading.whole && value == std::trunc(value);
}

[[noreturn]] void fail_as_ambiguous(const Sheet& sheet, const Survey& survey, const Tally& cell) {
  const Number number = scan_number(cell.text).value_or(Number{});
  sheet.fail_at(cell.line, survey.column, in_quotes(cell.text), " is ambiguous: it could be ",
                spell_number(number.value_with('.')), " (--decimal point) or ",
                spell_number(number.value_with(',')), " (--decimal comma); say which");
}

/// The mark that the options give or the column proves, if no cell speaks against it.
char own_mark(const Sheet& sheet, const Survey& survey) {
  const char given = sheet.options().decimal;
  const Tally& points = survey.with_point.proofs;
  const Tally& commas = survey.with_comma.proofs;
  if (given == 0 && !points && !commas) return 0;
  const char likelier = points.count >= commas.count ? '.' : ',';
  const char mark = given != 0 ? given : likelier;

  const Reading& other = survey.reading(other_mark(mark));
  if (other.proofs) {
    const Tally& usual = survey.reading(mark).proofs;
    sheet.fail_at(other.proofs.line, survey.column, in_quotes(other.proofs.text),
                  " cannot be read with a decimal ", mark_name(mark), ", as ",
                  given != 0
                      ? "--decimal asks"
                      : in_quotes(usual.text) + " on line " + std::to_string(usual.line) + " is",
                  "; write the column's numbers one way");
  }
  // Among 1.5 and 2.25, a 1,234 is as likely a slip as a thousand.
  if (given == 0 && other.doubtful && !survey.grouped) {
    fail_as_ambiguous(sheet, survey, other.doubtful);
  }
  return mark;
}

/// The mark for a column that proves none, given the marks of all columns.
char borrowed_mark(const Sheet& sheet, const Survey& survey, bool any_point, bool any_comma) {
  const Tally& points = survey.with_point.doubtful;
  const Tally& commas = survey.with_comma.doubtful;
  if (!points && !commas) return '.';
  if (!(points && commas)) {
    if (any_point != any_comma) return any_point ? '.' : ',';
    if (points && !any_comma && sheet.separator() == ',') return '.';
  }
  fail_as_ambiguous(sheet, survey, commas ? commas : points);
}

}  // namespace

void Tally::add(std::size_t cell_line, std::string_view cell) {
  if (count++ > 0) return;
  line = cell_line;
  text = cell;
}

void Survey::add(const Record& row) {
  const std::string_view cell = row.cells[column];
  if (is_missing_number(cell)) return;
  const std::optional<Number> number = scan_number(cell);
  if (!number || !number->unit.empty()) add_sample(texts, cell);
  auto unit = number ? units.find(number->unit) : units.end();
  if (number && unit == units.end() && (units.size() < most_units || number->unit.empty())) {
    unit = units.emplace(number->unit, Tally{}).first;
  }
  if (!number || unit == units.end()) return words.add(row.line, cell);

  ++numbers;
  unit->second.add(row.line, cell);
  if (cell.size() >= 5 && cell[0] == '0' && std::ranges::all_of(cell, is_digit)) {
    padded.add(row.line, cell);
  }
  if (std::abs(number->value) > max_magnitude) huge.add(row.line, cell);
  grouped = grouped || number->grouped;
  add_reading(with_point, '.', *number, row.line, cell);
  add_reading(with_comma, ',', *number, row.line, cell);
  add_sample(values, number->value);
}

std::string Survey::usual_unit() const {
  const auto count_of = [](const auto& entry) { return entry.second.count; };
  return units.empty() ? "" : std::ranges::max_element(units, {}, count_of)->first;
}

Tally Survey::strays(std::string_view unit) const {
  Tally first = words;
  std::size_t count = words.count;
  for (const auto& [other_unit, tally] : units) {
    if (other_unit == unit) continue;
    if (!first || tally.line < first.line) first = tally;
    count += tally.count;
  }
  first.count = count;
  return first;
}

char Survey::proven_mark() const {
  if (with_point.proofs) return with_comma.proofs ? '\0' : '.';
  return with_comma.proofs ? ',' : '\0';
}

std::vector<char> decimal_marks(const Sheet& sheet, const std::vector<Survey>& surveys,
                                const std::vector<bool>& are_numbers, Notes& notes) {
  std::vector<char> marks(surveys.size(), sheet.options().decimal);
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (are_numbers[i]) marks[i] = own_mark(sheet, surveys[i]);
  }
  const bool any_point = std::ranges::count(marks, '.') > 0;
  const bool any_comma = std::ranges::count(marks, ',') > 0;

  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (marks[i] != 0) continue;
    const Survey& survey = surveys[i];
    marks[i] =
        are_numbers[i] ? borrowed_mark(sheet, survey, any_point, any_comma) : survey.proven_mark();
    if (const Tally& cell = survey.reading(other_mark(marks[i])).doubtful; cell && are_numbers[i]) {
      notes.push_back(sheet.place(cell.line, survey.column) + ": read " + in_quotes(cell.text) +
                      " and its like as thousands, since other columns have a decimal " +
                      mark_name(marks[i]));
    }
  }
  return marks;
}

void require_numbers(const Sheet& sheet, const Survey& survey, std::string_view unit,
                     std::string_view last_remedy) {
  if (const Tally stray = survey.strays(unit)) {
    const char* bare = scan_number(stray.text) ? " without a unit" : "";
    sheet.fail_at(stray.line, survey.column, in_quotes(stray.text), " is not a number",
                  unit.empty() ? bare : " in " + in_quotes(unit), " (",
                  counted(stray.count, "such cell"),
                  " in this column); correct it, name it with --missing, or ", last_remedy);
  }
  if (survey.huge) {
    sheet.fail_at(survey.huge.line, survey.column, in_quotes(survey.huge.text),
                  " is past the limit of ", max_magnitude,
                  "; correct it, or name it with --missing");
  }
}

double number_at(const Sheet& sheet, const Record& row, std::size_t column, char mark) {
  const std::string_view cell = row.cells[column];
  if (is_missing_number(cell)) return std::numeric_limits<double>::quiet_NaN();
  const std::optional<Number> number = scan_number(cell);
  if (!number) sheet.fail_at(row.line, column, "the file changed while it was being read");
  return number->value_with(mark);
}

}  // namespace tapegrad::tools
