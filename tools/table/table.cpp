// Reading a table for training: survey the columns, choose their kinds, load them, and screen them.
#include <tapegrad/tools/table/categories.hpp>
#include <tapegrad/tools/table/kinds.hpp>
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/table.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace tapegrad::tools {
namespace {

/// A column on its way from the file to the table.
struct Draft {
  Survey survey{};
  Kind kind = Kind::text;
  bool forced = false;  // The options gave the kind, so no rule of thumb applies.
  char mark = 0;
  Spellings spellings{};
  Column column{};
  std::size_t filled = 0;
};

class TableReader {
 public:
  TableReader(const std::string& path, const TableOptions& options)
      : options_(options), sheet_(path, {options.target}, options.read) {}

  Table read() {
    choose_columns();
    survey_columns();
    choose_target_kind();
    for (Draft& input : inputs_) choose_input_kind(input);
    choose_decimal_marks();
    load_columns();
    finish_target();
    for (Draft& input : inputs_) finish_input(input);
    table_.missing_words = options_.read.missing;
    return std::move(table_);
  }

 private:
  void note(const Draft& draft, const std::string& text) {
    const std::string& name = draft.column.name;
    const std::string place = "column " + std::to_string(draft.survey.column + 1);
    table_.notes.push_back((name.empty() ? place : in_quotes(name)) + ": " + text);
  }

  void choose_columns() {
    const Names& names = sheet_.columns();
    std::vector<std::optional<Draft>> drafts;
    for (const std::string& name : names.all()) {
      drafts.emplace_back(Draft{.survey = {.column = drafts.size()}, .column = {.name = name}});
    }
    const std::size_t target = names.find(options_.target, sheet_.name());
    std::vector<bool> chosen(drafts.size());
    chosen[target] = true;
    const auto choose = [&](const std::vector<std::string>& list) {
      std::vector<std::size_t> columns = names.find_listed(list, sheet_.name());
      for (const std::size_t column : columns) {
        if (chosen[column]) {
          fail(sheet_.name(), "the options name ", in_quotes(names.all()[column]), " twice");
        }
        chosen[column] = true;
      }
      return columns;
    };
    for (const std::size_t column : choose(options_.ignore)) drafts[column].reset();
    for (const std::size_t column : choose(options_.categorical))
      force(*drafts[column], Kind::text);
    for (const std::size_t column : choose(options_.numeric)) force(*drafts[column], Kind::numbers);

    target_ = *drafts[target];
    drafts[target].reset();
    for (std::optional<Draft>& draft : drafts) {
      if (!draft) continue;
      if (!draft->column.name.empty()) names.find(draft->column.name, sheet_.name());  // No twins.
      inputs_.push_back(std::move(*draft));
    }
  }

  static void force(Draft& draft, Kind kind) {
    draft.kind = kind;
    draft.forced = true;
  }

  void survey_columns() {
    Tally total;  // Rows that start with a word such as "Total".
    std::size_t total_column = 0;
    std::size_t last_line = 0;
    sheet_.for_each_row([&](const Record& row) {
      if (is_missing(row.cells[target_.survey.column])) return;
      ++rows_;
      target_.survey.add(row);
      for (Draft& input : inputs_) input.survey.add(row);
      last_line = row.line;
      const auto first = std::ranges::find_if_not(row.cells, &std::string_view::empty);
      if (total.count < 2 && !is_digit(first->back()) && is_total(*first)) {
        total.add(row.line, *first);
        total_column = first - row.cells.begin();
      }
    });
    if (rows_ == 0) fail(sheet_.name(), "no row has a value for ", in_quotes(target_.column.name));
    if (total.count == 1 && total.line == last_line) {
      sheet_.fail_at(total.line, total_column, in_quotes(total.text),
                     " starts a row of totals; delete the row, or reword the cell");
    }
  }

  void choose_target_kind() {
    if (options_.task == Task::classification) return force(target_, Kind::text);
    if (options_.task == Task::regression) force(target_, Kind::numbers);
    if (!target_.forced) target_.kind = kind_of_cells(target_.survey);
    if (target_.kind == Kind::dates) {
      fail(sheet_.name(), "the target ", in_quotes(target_.column.name),
           " holds dates; turn them into numbers, or pass --task classification");
    }
    if (target_.kind == Kind::numbers) refuse_strays(target_, "pass --task classification");
  }

  void choose_input_kind(Draft& input) {
    if (!input.forced) input.kind = kind_of_input(input.survey, input.column.name);
    if (input.column.name.empty() && input.kind == Kind::numbers) input.kind = Kind::codes;
    if (input.kind == Kind::numbers) {
      refuse_strays(input, "pass the column to --categorical or --ignore");
    }
  }

  void refuse_strays(Draft& draft, std::string_view last_remedy) const {
    draft.column.unit = draft.survey.usual_unit();
    require_numbers(sheet_, draft.survey, draft.column.unit, last_remedy);
  }

  std::vector<Draft*> all_drafts() {
    std::vector<Draft*> drafts{&target_};
    for (Draft& input : inputs_) drafts.push_back(&input);
    return drafts;
  }

  void choose_decimal_marks() {
    const std::vector<Draft*> drafts = all_drafts();
    std::vector<Survey> surveys;
    std::vector<bool> are_numbers;
    for (const Draft* draft : drafts) {
      surveys.push_back(draft->survey);
      are_numbers.push_back(draft->kind == Kind::numbers);
    }
    const std::vector<char> marks = decimal_marks(sheet_, surveys, are_numbers, table_.notes);
    for (std::size_t i = 0; i < drafts.size(); ++i) drafts[i]->mark = marks[i];
  }

  /// Picks the origin (the value nearest 0) and the step (a power of two) of a number column.
  static void choose_scale(Draft& draft) {
    if (draft.survey.numbers == 0) return;
    const Reading& reading = draft.survey.reading(draft.mark);
    draft.column.origin = std::clamp(0.0, reading.low, reading.high);
    const double span = reading.high - reading.low;
    if (std::isnormal(span)) draft.column.step = std::ldexp(1.0, std::ilogb(span));
  }

  void load_cell(Draft& draft, const Record& row) const {
    double value = std::numeric_limits<double>::quiet_NaN();
    if (draft.kind == Kind::numbers) {
      value = number_at(sheet_, row, draft.survey.column, draft.mark);
      if (!std::isnan(value)) ++draft.filled;
    } else if (const std::string_view cell = row.cells[draft.survey.column]; !is_missing(cell)) {
      ++draft.filled;
      if (const auto code = draft.spellings.add(cell)) value = static_cast<double>(*code);
    }
    if (draft.spellings.complete()) draft.column.push_back(value);
  }

  void load_columns() {
    const bool target_is_number = target_.kind == Kind::numbers;
    if (target_is_number && !target_.forced &&
        holds_classes(target_.survey, target_.mark, target_.column.name)) {
      target_.kind = Kind::text;
    }
    std::vector<Draft*> drafts = all_drafts();
    std::erase_if(drafts, [](const Draft* draft) { return draft->kind == Kind::dates; });
    for (Draft* draft : drafts) {
      draft->column.cells.reserve(rows_);
      if (draft->kind == Kind::numbers) choose_scale(*draft);
    }

    Tally no_target;
    sheet_.for_each_row([&](const Record& row) {
      const std::string_view target = row.cells[target_.survey.column];
      if (target_is_number ? is_missing_number(target) : is_missing(target)) {
        return no_target.add(row.line, target);
      }
      for (Draft* draft : drafts) load_cell(*draft, row);
      if (first_line_ == 0) first_line_ = row.line;
      last_line_ = row.line;
    });

    const Notes skipped = sheet_.notes();
    table_.notes.insert(table_.notes.begin(), skipped.begin(), skipped.end());
    if (no_target) {
      const std::string cell = no_target.text.empty() ? "" : " (" + in_quotes(no_target.text) + ")";
      note(target_, "left out " + counted(no_target.count, "row") +
                        " with no target, the first on line " + std::to_string(no_target.line) +
                        cell);
    }
  }

  /// Turns the codes of spellings into places among the labels.
  void finish_categories(Draft& draft, std::string_view remedy) {
    Spellings::Merged merged = draft.spellings.merge(draft.mark);
    if (!draft.spellings.complete() || merged.labels.size() > max_categories) {
      fail(sheet_.name(), "column ", draft.survey.column + 1, " (", in_quotes(draft.column.name),
           ") has more than the limit of ", max_categories, " categories; ", remedy);
    }
    for (float& cell : draft.column.cells) {
      if (std::isnan(cell)) continue;
      cell = static_cast<float>(merged.category_of[static_cast<std::size_t>(cell)]);
    }
    draft.column.labels = std::move(merged.labels);
    if (!merged.example.empty()) note(draft, "letter case is ignored: read " + merged.example);
  }

  void refuse_total(std::size_t row, std::size_t line) const {
    if (!sums_the_others(target_.column, row)) return;
    sheet_.fail_at(line, target_.survey.column,
                   "this is the sum of all other rows; delete a row of totals, or move a real row "
                   "away from the table's ends");
  }

  void note_stand_in(const Draft& draft) {
    if (const std::optional<double> value = stand_in_for_missing(draft.column)) {
      note(draft,
           spell_number(*value) +
               " lies far from the other values; if it means 'no value', name it with --missing");
    }
  }

  void finish_target() {
    if (target_.kind == Kind::numbers && target_.filled > 0) {
      refuse_total(0, first_line_);
      refuse_total(target_.filled - 1, last_line_);
      note_stand_in(target_);
    }
    if (target_.kind == Kind::text) {
      if (!target_.forced && is_mostly_unique(target_.spellings.distinct(), target_.filled)) {
        fail(sheet_.name(), "the target ", in_quotes(target_.column.name),
             " is text that differs in ", "most rows, such as ", listed(target_.survey.texts, 1),
             "; a target holds classes that repeat, or numbers");
      }
      finish_categories(target_, "merge rare classes, or pass --task regression for amounts");
    }
    const Reading& reading = target_.survey.reading(target_.mark);
    const bool could_be_either = target_.survey.words.count == 0 && reading.whole &&
                                 target_.survey.values.size() > 2 &&
                                 (reading.high - reading.low < 100 || target_.kind == Kind::text ||
                                  target_.survey.values.size() <= few_values);
    if (could_be_either && !target_.forced) {
      note(target_, std::string("its whole numbers are taken as ") +
                        (target_.kind == Kind::text ? "classes" : "amounts") +
                        " (--task overrides)");
    }
    table_.target = std::move(target_.column);
  }

  /// Why `input` can be of no use, or "".
  std::string reason_to_leave_out(const Draft& input) const {
    if (input.column.name.empty()) return "it has no name";
    if (input.kind == Kind::dates) return "it holds dates or times";
    if (input.filled == 0) return "it is empty";
    if (input.forced) return "";
    if (input.kind == Kind::numbers) {
      if (holds_numbered_dates(input.column)) return "it holds dates (--numeric keeps it)";
      const bool is_identifier = inputs_.size() > 1 && input.survey.reading(input.mark).whole &&
                                 numbers_the_rows(input.column);
      return is_identifier ? "it looks like an identifier (--numeric keeps it)" : "";
    }
    const std::size_t distinct = input.spellings.distinct();
    if (input.kind == Kind::codes && !codes_are_groups(distinct, input.filled)) {
      return "it looks like an identifier (--numeric or --categorical keeps it)";
    }
    if (distinct == Spellings::most_counted || seldom_repeat(distinct, input.filled)) {
      return "it looks like an identifier or free text: its values seldom repeat";
    }
    return "";
  }

  /// A category that occurs once, where the others repeat, may be a slip of the pen.
  void note_lone_categories(const Draft& input) {
    std::vector<std::size_t> counts(input.column.labels.size());
    for (const float cell : input.column.cells) {
      if (!std::isnan(cell)) ++counts[static_cast<std::size_t>(cell)];
    }
    std::vector<std::string> lone;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] == 1) lone.push_back(input.column.labels[i]);
    }
    if (lone.empty() || input.filled < 5 * counts.size()) return;
    note(input, "check the spelling of what occurs only once: " + listed(lone, 5));
  }

  void finish_input(Draft& input) {
    if (input.column.name.empty() && input.filled == 0 && input.kind != Kind::dates) return;
    if (const std::string reason = reason_to_leave_out(input); !reason.empty()) {
      return note(input, "left out, because " + reason);
    }
    if (input.kind != Kind::numbers) {
      finish_categories(input, "merge rare ones, or pass it to --ignore");
      note_lone_categories(input);
      if (input.survey.numbers > 0 && !input.forced) {
        note(input, input.kind == Kind::codes
                        ? "read as categories, because it holds codes"
                        : "read as categories, because it mixes numbers and words");
      }
    } else if (!input.column.unit.empty()) {
      note(input, "read as numbers in " + in_quotes(input.column.unit));
    }
    if (input.kind == Kind::numbers) note_stand_in(input);
    table_.inputs.push_back(std::move(input.column));
  }

  const TableOptions& options_;
  Sheet sheet_;
  Draft target_;
  std::vector<Draft> inputs_;
  std::size_t rows_ = 0;
  std::size_t first_line_ = 0;  // Of the rows that were loaded.
  std::size_t last_line_ = 0;
  Table table_;
};

}  // namespace

Table read_table(const std::string& path, const TableOptions& options) {
  return TableReader(path, options).read();
}

}  // namespace tapegrad::tools
