// Numbers as people write them. Each is respelled in the C form, which from_chars then reads.
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>

namespace tapegrad::tools {
namespace {

constexpr std::size_t longest_number = 400;
constexpr std::size_t longest_unit = 12;

/// Removes the one of `choices` that `text` starts with, and returns it; or returns "".
std::string_view take(std::string_view& text, std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (!text.starts_with(choice)) continue;
    text.remove_prefix(choice.size());
    return choice;
  }
  return {};
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_minus(std::string_view& text) { return !take(text, {"-", "\u2212"}).empty(); }

/// Whether `digits` could come before the first thousands mark.
bool is_first_group(std::string_view digits) {
  return !digits.empty() && digits.size() <= 3 && digits[0] != '0';
}

/// Whether whole.fraction could as well be a whole number with one thousands mark.
bool is_doubtful(std::string_view whole, std::string_view fraction) {
  return fraction.size() == 3 && is_first_group(whole);
}

/// Takes the groups that follow the first, as in 1,234,567 or India's 12,34,567, and appends their
/// digits to `whole`. Returns their mark, or "" if there are none.
std::string_view take_groups(std::string_view& text, std::string& whole) {
  if (!is_first_group(whole)) return {};
  std::string_view rest = text;
  const std::string_view mark = take(rest, {",", ".", " ", "\u00a0", "\u202f", "'", "\u2019"});
  if (mark.empty()) return {};
  std::string digits;
  std::string_view group;
  int groups = 0;
  do {
    group = take_digits(rest);
    if (group.size() != 3 && (group.size() != 2 || mark != ",")) return {};
    digits += group;
    ++groups;
  } while (rest.size() > mark.size() && is_digit(rest[mark.size()]) && !take(rest, {mark}).empty());

  const bool could_be_decimal =
      groups == 1 && (mark == "," || mark == ".") && !rest.starts_with(mark == "," ? '.' : ',');
  if (group.size() != 3 || could_be_decimal) return {};
  whole += digits;
  text = rest;
  return mark;
}

/// Whether `text` starts as the end of 1.5D+03 does.
bool has_fortran_exponent(std::string_view text) {
  return text.starts_with("D+") || text.starts_with("D-");
}

/// Takes the digits, marks and exponent at the start of `text`.
std::optional<Number> take_magnitude(std::string_view& text) {
  Number number;
  std::string spelling(take_digits(text));
  const std::string_view thousands = take_groups(text, spelling);
  number.grouped = !thousands.empty();
  if (thousands == "," || thousands == ".") number.decimal = thousands == "," ? '.' : ',';

  if (const std::string_view mark = take(text, {".", ","}); !mark.empty()) {
    const std::string_view fraction = take_digits(text);
    if (mark == thousands || (mark == "," && fraction.empty())) return std::nullopt;
    const bool has_exponent =
        text.starts_with('e') || text.starts_with('E') || has_fortran_exponent(text);
    const bool doubtful = !number.grouped && !has_exponent && is_doubtful(spelling, fraction);
    (doubtful ? number.doubtful : number.decimal) = mark[0];
    spelling.append(".").append(fraction);
  }

  const std::size_t before_exponent = spelling.size();
  spelling += text;
  if (has_fortran_exponent(text)) spelling[before_exponent] = 'E';
  const char* end = spelling.data() + spelling.size();
  const auto [stop, error] = std::from_chars(spelling.data(), end, number.value);
  const auto used = static_cast<std::size_t>(stop - spelling.data());
  if (before_exponent == 0 || error != std::errc() || used < before_exponent) return std::nullopt;
  text.remove_prefix(used - before_exponent);
  return number;
}

bool is_unit(std::string_view text) {
  const char first = text.front();
  const bool is_letter = (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z');
  return (is_letter || first == '%' || first == '$' || (first & 0x80) != 0) &&
         text.size() <= longest_unit && std::ranges::none_of(text, is_digit);
}

/// Removes the brackets that accounts put around a negative number.
bool take_brackets(std::string_view& text) {
  if (!text.starts_with('(') || !text.ends_with(')')) return false;
  text = text.substr(1, text.size() - 2);
  return true;
}

std::string_view take_currency(std::string_view& text) {
  return take(text, {"$", "\u20ac", "\u00a3", "\u00a5", "\uffe5", "\u20b9", "\u20a9", "\u20ba",
                     "R$", "US$", "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD"});
}

/// Any form: brackets or a sign, a currency, the magnitude, then a minus or a unit.
std::optional<Number> scan_any(std::string_view cell) {
  bool negative = take_brackets(cell) || take_minus(cell);
  if (!negative) take(cell, {"+"});
  const std::string_view currency = take_currency(cell);
  if (!currency.empty()) {
    cell = trimmed(cell);
    negative = negative || take_brackets(cell) || take_minus(cell);
  }

  std::optional<Number> number = take_magnitude(cell);
  if (!number) return std::nullopt;
  if (!negative && cell == "-") negative = take_minus(cell);
  cell = trimmed(cell);
  if (!cell.empty() && (!currency.empty() || !is_unit(cell))) return std::nullopt;
  number->unit = currency.empty() ? cell : currency;
  if (negative) number->value = -number->value;
  return number;
}

/// A number with no unit in the full-width digits of East Asian keyboards.
std::optional<Number> scan_full_width(std::string_view cell) {
  if (!is_text(cell)) return std::nullopt;
  const std::string plain = normalized(cell);
  const std::optional<Number> number = scan_any(plain);
  return number && number->unit.empty() ? number : std::nullopt;
}

bool is_among(std::string_view cell, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, cell) != words.end();
}

}  // namespace

double Number::value_with(char mark) const {
  return doubtful != 0 && doubtful != mark ? std::round(value * 1000) : value;
}

std::optional<Number> scan_number(std::string_view cell) {
  if (cell.empty() || cell.size() > longest_number) return std::nullopt;
  if (cell.starts_with("\xEF\xBC")) return scan_full_width(cell);  // U+FF00 to U+FF3F
  // Most cells are in the C form already.
  Number number;
  const char* end = cell.data() + cell.size();
  const auto [stop, error] = std::from_chars(cell.data(), end, number.value);
  if (error != std::errc() || stop != end || !is_digit(cell.back())) return scan_any(cell);

  if (cell[0] == '-') cell.remove_prefix(1);
  const std::string_view whole = take_digits(cell);
  if (cell.starts_with('.')) {
    cell.remove_prefix(1);
    const bool doubtful = is_doubtful(whole, cell) && std::ranges::all_of(cell, is_digit);
    (doubtful ? number.doubtful : number.decimal) = '.';
  }
  return number;
}

std::string spell_number(double value) {
  if (value == std::round(value) && std::abs(value) < 1e15) {
    return std::to_string(static_cast<long long>(value));
  }
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

std::string spell_number(double value, int digits) {
  std::array<char, 32> buffer{};
  const auto written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                                     std::chars_format::general, std::min(digits, 17));
  return {buffer.data(), written.ptr};
}

bool is_missing(std::string_view cell) {
  return cell.empty() ||
         (!is_digit(cell.back()) && is_among(cell, {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN",
                                                    "nan", "NAN", "NULL", "null", "\\N", "?"}));
}

bool is_missing_number(std::string_view cell) {
  return is_missing(cell) ||
         (!is_digit(cell.back()) &&
          is_among(cell, {"na", "Na", "N/a", "n.a.", "N.A.", "Nan", "-nan", "Null", "None", "none",
                          "NONE", "-", "--", ".", "\u2013", "\u2014"}));
}

}  // namespace tapegrad::tools
