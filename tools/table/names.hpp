// Finding a column by its name.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace tapegrad::tools {

/// `name` without letter case, spaces or underscores: "Floor area" and "floor_area" agree.
std::string name_key(std::string_view name);

/// An index of column names.
class Names {
 public:
  Names() = default;
  explicit Names(std::vector<std::string> names);

  /// The names, in order.
  const std::vector<std::string>& all() const { return names_; }

  /// The columns spelled as `name` is; if there are none, those with the same key.
  std::vector<std::size_t> matches(std::string_view name) const;

  /// The one column that matches `name`. Errors start with `where`.
  std::size_t find(std::string_view name, std::string_view where) const;

  /// A different column for each of `names`. Errors start with `where`.
  std::vector<std::size_t> find_each(const std::vector<std::string>& names,
                                     std::string_view where) const;

  /// The columns in `list`. An entry that is no column's name is split at its commas.
  std::vector<std::size_t> find_listed(const std::vector<std::string>& list,
                                       std::string_view where) const;

 private:
  using Index = std::unordered_map<std::string, std::vector<std::size_t>>;

  std::vector<std::string> names_;
  Index by_spelling_;
  Index by_key_;
};

}  // namespace tapegrad::tools
