// Categories: which spellings name the same one, and in what order they stand.
#include <tapegrad/tools/table/categories.hpp>
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/options.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace tapegrad::tools {
namespace {

/// The value of a cell that is plainly a number, and short enough to be held exactly.
std::optional<double> plain_value(std::string_view cell, char mark) {
  if (cell.find_first_not_of("+-0123456789.,eE") != std::string_view::npos) return std::nullopt;
  const std::optional<Number> number = scan_number(cell);
  if (!number || !is_digit(cell.back()) || std::abs(number->value) >= 1e15) return std::nullopt;
  if (number->doubtful != 0 && mark == 0) return std::nullopt;
  return number->value_with(mark);
}

/// What spellings of one category share, but for letter case.
std::string key_of(std::string_view cell, char mark) {
  const std::optional<double> value = plain_value(cell, mark);
  return value ? spell_number(*value) : normalized(cell);
}

}  // namespace

std::optional<std::size_t> Spellings::add(std::string_view cell) {
  if (const auto known = codes_.find(cell); known != codes_.end()) {
    ++counts_[known->second];
    return known->second;
  }
  if (codes_.size() < 2 * max_categories) {
    counts_.push_back(1);
    return codes_.emplace(cell, codes_.size()).first->second;
  }
  if (distinct() < most_counted) overflow_.insert(TextHash{}(cell));
  return std::nullopt;
}

Spellings::Merged Spellings::merge(char mark) const {
  const auto is_short = [](const auto& entry) { return entry.first.size() <= 2; };
  const bool case_counts = std::ranges::all_of(codes_, is_short);

  // Numbers come first, by value, and then texts: the order owes nothing to the order of the rows.
  std::map<std::tuple<bool, double, std::string>, std::map<std::string, std::size_t>> groups;
  for (const auto& [spelling, code] : codes_) {
    const std::optional<double> value = plain_value(spelling, mark);
    const std::string key = key_of(spelling, mark);
    groups[{!value, value.value_or(0), case_counts ? key : folded(key)}][spelling] = code;
  }

  Merged merged{.category_of = std::vector<std::size_t>(codes_.size())};
  for (const auto& [order, group] : groups) {
    const auto& [is_text, value, key] = order;
    const auto count_of = [&](const auto& entry) { return counts_[entry.second]; };
    const std::string& commonest = std::ranges::max_element(group, {}, count_of)->first;
    for (const auto& [spelling, code] : group) {
      merged.category_of[code] = merged.labels.size();
      if (is_text && merged.example.empty() && normalized(spelling) != normalized(commonest)) {
        merged.example = in_quotes(spelling) + " as " + in_quotes(commonest);
      }
    }
    // A label must keep its meaning in a file with decimal points.
    const bool respell = !is_text && (mark == ',' || commonest.find(',') != std::string::npos);
    merged.labels.push_back(respell ? key : commonest);
  }
  return merged;
}

CategoryIndex::CategoryIndex(const std::vector<std::string>& labels) {
  std::map<std::string, std::vector<std::size_t>> without_case;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const std::string key = key_of(labels[i], '.');
    by_spelling_.emplace(labels[i], i);
    by_key_.emplace(key, i);
    without_case[folded(key)].push_back(i);
  }
  for (const auto& [key, places] : without_case) {
    if (places.size() == 1) by_key_.emplace(key, places[0]);
  }
}

std::optional<std::size_t> CategoryIndex::find(std::string_view cell, char mark) const {
  if (const auto found = by_spelling_.find(cell); found != by_spelling_.end()) return found->second;
  const std::string key = key_of(cell, mark == 0 ? '.' : mark);
  auto found = by_key_.find(key);
  if (found == by_key_.end()) found = by_key_.find(folded(key));
  return found != by_key_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace tapegrad::tools
