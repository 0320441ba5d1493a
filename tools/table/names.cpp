// Finding a column by its name.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tools/table/names.hpp>
#include <tapegrad/tools/table/text.hpp>

namespace tapegrad::tools {

std::string name_key(std::string_view name) {
  std::string key = folded(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_'; });
  return key;
}

Names::Names(std::vector<std::string> names) : names_(std::move(names)) {
  for (std::size_t column = 0; column < names_.size(); ++column) {
    if (names_[column].empty()) continue;
    by_spelling_[names_[column]].push_back(column);
    by_key_[name_key(names_[column])].push_back(column);
  }
}

std::vector<std::size_t> Names::matches(std::string_view name) const {
  const auto exact = by_spelling_.find(std::string(trimmed(name)));
  if (exact != by_spelling_.end()) return exact->second;
  const auto loose = by_key_.find(name_key(name));
  return loose != by_key_.end() ? loose->second : std::vector<std::size_t>{};
}

std::size_t Names::find(std::string_view name, std::string_view where) const {
  const std::vector<std::size_t> columns = matches(name);
  if (columns.empty()) {
    fail(where, "no column is named ", in_quotes(name), "; the columns are ", listed(names_, 30));
  }
  if (columns.size() > 1) {
    fail(where, "columns ", columns[0] + 1, " and ", columns[1] + 1, " are both named ",
         in_quotes(name), "; rename one of them");
  }
  return columns[0];
}

std::vector<std::size_t> Names::find_each(const std::vector<std::string>& names,
                                          std::string_view where) const {
  std::vector<std::size_t> columns;
  std::vector<const std::string*> taken_by(names_.size());
  for (const std::string& name : names) {
    const std::size_t column = find(name, where);
    if (taken_by[column] != nullptr) {
      fail(where, "only column ", column + 1, " matches both ", in_quotes(*taken_by[column]),
           " and ", in_quotes(name), "; each needs a column with its exact name");
    }
    taken_by[column] = &name;
    columns.push_back(column);
  }
  return columns;
}

std::vector<std::size_t> Names::find_listed(const std::vector<std::string>& list,
                                            std::string_view where) const {
  std::vector<std::size_t> columns;
  for (std::string_view entry : list) {
    while (matches(entry).empty() && entry.find(',') != std::string_view::npos) {
      const std::size_t comma = entry.find(',');
      columns.push_back(find(entry.substr(0, comma), where));
      entry.remove_prefix(comma + 1);
    }
    columns.push_back(find(entry, where));
  }
  return columns;
}

}  // namespace tapegrad::tools
