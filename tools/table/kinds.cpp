// Telling amounts from categories, and both from dates and identifiers. These are rules of thumb,
// so the caller reports each outcome, and options overrule them.
#include <tapegrad/tools/table/kinds.hpp>
#include <tapegrad/tools/table/names.hpp>
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/options.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <regex>

namespace tapegrad::tools {
namespace {

bool is_date(const std::string& cell) {
  if (cell.size() > 60 || std::ranges::none_of(cell, is_digit)) return false;
  static const std::string month =
      "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
      "(r?uary?|vier|ch|s|zo|il|e|i|y|io|ust|t|t?embre|t?ember|ober|obre)?\\.?";
  static const std::regex date(
      R"(\d{4}([-/.])\d\d?\1\d\d?(\D.*)?)"                  // 2024-01-31, and any time
      R"(|\d\d?([-/.]) ?\d\d?\3 ?(\d\d|\d{4})(\D.*)?)"      // 31.01.2024, 1/31/24
      R"(|(19|20)\d\d[-/][01]\d|[01]?\d/(19|20)\d\d)"       // 2024-01, 1/2024
      R"(|\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)?)"          // 13:45:10
      R"(|\d\d?\.? \D{3,20} (19|20)\d\d(\D.*)?)"            // 31. Januar 2024, in any language
      "|\\d{4}(\u5e74|\ub144).+"                            // With the sign for "year"
      R"(|([a-z]{3,9},? )?\d\d?(st|nd|rd|th|\.)?[- /]?)" +  // Wed, 31 Jan 2024
      month +
      R"(([-, /]*\d.*)?)" + "|([a-z]{3,9},? )?" + month +
      R"([- /]\d\d?(\d\d)?(\D.*)?)");  // Jan 31, 2024
  return std::regex_match(folded(cell), date);
}

bool holds_written_dates(const Survey& survey) {
  const auto bare = survey.units.find("");
  const std::size_t bare_numbers = bare == survey.units.end() ? 0 : bare->second.count;
  return survey.strays("").count > bare_numbers &&
         2 * std::ranges::count_if(survey.texts, is_date) > std::ssize(survey.texts);
}

bool is_whole(const Survey& survey) { return survey.reading(survey.proven_mark()).whole; }

bool has_word(std::string_view name, std::initializer_list<std::string_view> words) {
  const std::vector<std::string> own = words_of(name);
  return std::find_first_of(own.begin(), own.end(), words.begin(), words.end()) != own.end();
}

bool is_named_as_code(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return false;
  return has_word(words.back(), {"id", "uuid", "guid", "sku", "zip", "zipcode", "postcode"}) ||
         words.front() == "id" || name_key(name) == "zipcode" || name_key(name) == "postalcode";
}

/// Whether the name ends as "invoice_no" does. So does "Mach number", so the values must agree.
bool is_named_as_serial(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty()) return false;
  return has_word(words.back(), {"no", "nr", "num", "number", "index", "row", "key", "code",
                                 "serial", "account", "phone", "#"}) ||
         words.front() == "unnamed";
}

/// Whether the name is that of something which is often measured in even steps.
bool is_named_as_measure(std::string_view name) {
  return has_word(name, {"x",    "t",     "time",  "second",  "minute",   "hour",     "day",
                         "week", "month", "year",  "seconds", "minutes",  "hours",    "days",
                         "step", "age",   "angle", "depth",   "distance", "reynolds", "mach"});
}

/// Whether the name is that of a sum of money, a count or a physical quantity, or holds a unit.
bool is_named_as_amount(std::string_view name) {
  return has_word(
      name, {"price",   "cost",     "revenue", "sales",      "salary",   "income",      "amount",
             "count",   "quantity", "qty",     "population", "bytes",    "temperature", "temp",
             "voltage", "current",  "power",   "frequency",  "freq",     "wavelength",  "pressure",
             "speed",   "force",    "torque",  "mass",       "weight",   "length",      "width",
             "height",  "area",     "volume",  "dose",       "duration", "cycles",      "hz",
             "rpm",     "mm",       "cm",      "km",         "nm",       "kg",          "ms",
             "mv",      "usd",      "eur",     "%"});
}

/// Whether the name ends as "fault_type" does.
bool is_named_as_class(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  return !words.empty() && has_word(words.back(), {"class", "label", "category", "type", "species",
                                                   "status", "code", "id"});
}

}  // namespace

Kind kind_of_cells(const Survey& survey) {
  if (holds_written_dates(survey)) return Kind::dates;
  if (survey.numbers == 0) return Kind::text;
  const std::string unit = survey.usual_unit();
  const std::size_t strays = survey.strays(unit).count;
  if (strays == 0) return Kind::numbers;

  // Numbers and words mix. Is it text by design, or amounts with a fault?
  const std::size_t filled = survey.numbers + survey.words.count;
  const std::size_t values = survey.values.size();
  if (survey.words.count > survey.numbers) {
    return values > few_values && survey.texts.size() <= 5 ? Kind::numbers : Kind::text;
  }
  if (!is_whole(survey)) return Kind::numbers;
  if (survey.units.size() >= 4 && !survey.units.contains("")) return Kind::text;  // Seats: 12A, 7F
  if (values > few_values) {  // Tickets such as 113803 and PC 17599
    return survey.texts.size() > few_values && 10 * survey.words.count >= filled ? Kind::text
                                                                                 : Kind::numbers;
  }
  const bool are_ranks = !survey.units.contains("") && strays >= 2;                      // 1st, 2nd
  const bool are_levels = strays >= 3 && 20 * strays >= filled && 4 * values <= filled;  // 1, 2, 3+
  return are_ranks || are_levels ? Kind::text : Kind::numbers;
}

Kind kind_of_input(const Survey& survey, std::string_view name) {
  const Kind kind = kind_of_cells(survey);
  if (kind == Kind::dates || (kind == Kind::numbers && !is_whole(survey))) return kind;
  return is_named_as_code(name) || (kind == Kind::numbers && survey.padded) ? Kind::codes : kind;
}

bool holds_classes(const Survey& survey, char mark, std::string_view name) {
  const Reading& reading = survey.reading(mark);
  if (!reading.whole || !survey.usual_unit().empty()) return false;
  const std::size_t values = survey.values.size();  // Counted only to just past few_values.
  if (values <= 2) return true;
  const bool repeat = values <= few_values && 4 * values <= survey.numbers;
  const double span = reading.high - reading.low + 1;
  if (is_named_as_class(name)) {
    return repeat || (span <= max_categories && 4 * span <= static_cast<double>(survey.numbers));
  }
  return repeat && !is_named_as_amount(name) && (values <= 5 || span <= 100);
}

bool is_mostly_unique(std::size_t distinct, std::size_t filled) {
  return (distinct == filled && filled >= 8) || (distinct > few_values && 2 * distinct > filled);
}

bool seldom_repeat(std::size_t distinct, std::size_t filled) {
  return is_mostly_unique(distinct, filled) || (distinct > 100 && 5 * distinct > filled);
}

bool codes_are_groups(std::size_t distinct, std::size_t filled) {
  return distinct <= 100 && 10 * distinct <= filled;
}

bool numbers_the_rows(const Column& column) {
  const std::size_t rows = column.cells.size();
  const auto is_absent = [](float cell) { return !(cell >= 0); };
  if (std::ranges::any_of(column.cells, is_absent) || is_named_as_measure(column.name))
    return false;
  if (is_named_as_amount(column.name) && !is_named_as_serial(column.name)) return false;
  const double low = column.origin;
  const double high = column.value_of(std::ranges::max(column.cells));
  const bool are_years = low >= 1800 && high <= 2200;
  const bool leave_no_gaps = high - low < 1.1 * static_cast<double>(rows) && !are_years;
  const bool are_like_accounts =
      low >= 1e8 && high > 1.1 * low && spell_number(low).size() == spell_number(high).size();
  if (!is_named_as_serial(column.name) && (rows < 30 || !(leave_no_gaps || are_like_accounts)))
    return false;

  std::vector<float> sorted = column.cells;
  std::ranges::sort(sorted);
  const auto distinct =
      static_cast<std::size_t>(std::unique(sorted.begin(), sorted.end()) - sorted.begin());
  return 100 * distinct >= 99 * rows;
}

bool holds_numbered_dates(const Column& column) {
  const auto is_year_month_day = [&](float cell) {
    const double value = column.value_of(cell);
    if (std::isnan(value)) return true;
    if (value < 1900'01'01 || value > 2100'12'31 || value != std::trunc(value)) return false;
    const int day = static_cast<int>(value) % 100;
    const int month = static_cast<int>(value) / 100 % 100;
    return day >= 1 && day <= 31 && month >= 1 && month <= 12;
  };
  if (std::ranges::all_of(column.cells, is_year_month_day)) return true;
  // Spreadsheets count days from 1900, and Unix counts seconds from 1970.
  if (has_word(column.name, {"date", "datum", "datetime"})) return column.origin >= 20'000;
  return has_word(column.name, {"time", "timestamp", "ts", "at", "created", "updated"}) &&
         column.origin >= 5e8;
}

bool sums_the_others(const Column& column, std::size_t row) {
  double sum = 0;
  double largest = 0;
  for (std::size_t other = 0; other < column.cells.size(); ++other) {
    if (other == row) continue;
    sum += column[other];
    largest = std::max(largest, std::abs(column[other]));
  }
  // Each of 1, 2, 4, 8, ... nearly sums those before it, but is only twice the largest.
  return column.cells.size() >= 8 && std::abs(sum) > 3 * largest &&
         std::abs(column[row] - sum) <= 1e-4 * std::abs(sum);
}

std::optional<double> stand_in_for_missing(const Column& column) {
  double largest = 0;
  double next = 0;  // The largest size among the other values.
  for (const float cell : column.cells) {
    const double value = column.value_of(cell);
    if (std::isnan(value) || value == largest) continue;
    next = std::max(next, std::min(std::abs(value), std::abs(largest)));
    if (std::abs(value) > std::abs(largest)) largest = value;
  }
  for (const double nines : {99.0, 999.0, 9999.0, 99999.0, 999999.0}) {
    if (std::abs(std::abs(largest) - nines) < 1e-7 * nines && nines > 5 * next) {
      return std::copysign(nines, largest);
    }
  }
  return std::nullopt;
}

bool is_total(std::string_view cell) {
  if (cell.size() > 24) return false;
  return has_word(cell, {"total", "totals", "sum", "summe", "gesamt", "totaal", "totale", "итого",
                         "合计", "合計"});
}

}  // namespace tapegrad::tools
