// Telling amounts from categories, and both from dates and identifiers.
#pragma once

#include <tapegrad/tools/table/column.hpp>
#include <tapegrad/tools/table/survey.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tapegrad::tools {

/// What a column holds. Codes are text or whole numbers that name things: customer_id, 01234.
enum class Kind : std::uint8_t { numbers, text, codes, dates };

/// The kind that a column's cells show. A number column may still have stray words.
Kind kind_of_cells(const Survey& survey);

/// The same, but a name such as "id" or "date" counts too.
Kind kind_of_input(const Survey& survey, std::string_view name);

/// Whether a number column's values are classes, such as ten digits, and not amounts.
bool holds_classes(const Survey& survey, char mark, std::string_view name);

/// Whether nearly each of `filled` cells of text has a value of its own, as names and remarks do.
bool is_mostly_unique(std::size_t distinct, std::size_t filled);

/// Whether there are too many categories, with too few rows in each, to learn from.
bool seldom_repeat(std::size_t distinct, std::size_t filled);

/// Whether codes repeat so often that they mark groups, as the numbers of five shops do.
bool codes_are_groups(std::size_t distinct, std::size_t filled);

/// Whether a column of whole numbers gives each row its own, in any order.
bool numbers_the_rows(const Column& column);

/// Whether a number column holds dates: 20240131, or serial numbers under a name that says so.
bool holds_numbered_dates(const Column& column);

/// Whether the amount in `row` is the sum of all the others, as in a row of totals.
bool sums_the_others(const Column& column, std::size_t row);

/// A value such as -999 that lies far from the rest, as loggers write when they have no reading.
std::optional<double> stand_in_for_missing(const Column& column);

/// Whether `cell` is a word that starts a row of totals.
bool is_total(std::string_view cell);

}  // namespace tapegrad::tools
