// Categories: which spellings name the same one, and in what order they stand.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace tapegrad::tools {

/// Hashes strings and views alike, so that a look-up copies nothing.
struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};

/// From a text to its place in some list.
using TextIndex = std::unordered_map<std::string, std::size_t, TextHash, std::equal_to<>>;

/// Gives each spelling in a column a code, then merges those that name one category.
class Spellings {
 public:
  /// The categories, and what became of each code.
  struct Merged {
    std::vector<std::string> labels{};       ///< Sorted; each in its commonest spelling.
    std::vector<std::size_t> category_of{};  ///< By code.
    std::string example{};                   ///< Of two spellings that were merged, if any were.
  };

  /// The code of `cell`, or nothing once there are too many spellings for a column of categories.
  std::optional<std::size_t> add(std::string_view cell);

  /// How many different spellings there were. Counting stops at `most_counted`.
  std::size_t distinct() const { return codes_.size() + overflow_.size(); }
  /// Whether every cell got a code.
  bool complete() const { return overflow_.empty(); }

  /// Merges 1 with 1.0, and Red with red. Letter case still counts in a column of one- and
  /// two-letter codes (AA, Aa, aa). `mark` is the decimal mark, or 0 if it is unknown.
  Merged merge(char mark) const;

  /// See `distinct`.
  static constexpr std::size_t most_counted = 50'000;

 private:
  TextIndex codes_;
  std::vector<std::size_t> counts_;
  std::unordered_set<std::size_t> overflow_;  // Hashes of the spellings that got no code.
};

/// Finds the category that a cell names, by the rules that merged them.
class CategoryIndex {
 public:
  explicit CategoryIndex(const std::vector<std::string>& labels);

  /// The place of `cell` among the labels, if it is one. `mark` is as for `Spellings::merge`.
  std::optional<std::size_t> find(std::string_view cell, char mark) const;

 private:
  TextIndex by_spelling_;
  TextIndex by_key_;
};

}  // namespace tapegrad::tools
