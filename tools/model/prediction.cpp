// Predicting: cells become values, values become the network's inputs, and its outputs an answer.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/modes.hpp>
#include <tapegrad/tools/model/table_model.hpp>
#include <tapegrad/tools/table/csv_output.hpp>
#include <tapegrad/tools/table/number.hpp>
#include <tapegrad/tools/table/survey.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <ostream>

namespace tapegrad::tools {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t batch_rows = 256;
constexpr int float32_digits = 7;

std::vector<std::string> names_of(const std::vector<Input>& inputs) {
  std::vector<std::string> names(inputs.size());
  std::ranges::transform(inputs, names.begin(), &Input::name);
  return names;
}

/// Whether bare numbers can stand for those with `unit`. A bare 0.5 could be 0.5% or 50%.
bool is_optional(std::string_view unit) { return unit != "%"; }

Prediction prediction_from(const Target& target, const double* outputs) {
  if (!std::all_of(outputs, outputs + target.width(), [](double x) { return std::isfinite(x); })) {
    fail("predict", "the network's output is not finite, so the model is damaged; train it again");
  }
  if (target.is_categorical()) {
    const auto best = std::max_element(outputs, outputs + target.width()) - outputs;
    return {target.labels[best], static_cast<double>(best), {outputs, outputs + target.width()}};
  }
  // The network's digits are those of the deviation from the mean, so a large mean needs more.
  const double value = target.scaling.mean + target.scaling.scale * outputs[0];
  const double more_digits =
      std::clamp(std::log10(std::abs(value) / target.scaling.scale), 0.0, 10.0);
  return {spell_number(value, float32_digits + static_cast<int>(more_digits)), value};
}

}  // namespace

/// Gathers rows into a batch, runs the network on it, and counts the cells that needed help.
class Predictor {
 public:
  explicit Predictor(const TableModel& model) : model_(model), counts_(model.inputs().size()) {}

  /// Adds the next input's number, or its place among the labels.
  void add_value(double value, std::size_t line, std::string_view cell) {
    const Input& input = model_.inputs()[next_];
    Counts& counts = counts_[next_];
    if (std::isnan(value)) {
      counts.missing.add(line, cell);
    } else if (input.is_categorical() ? value == Input::unseen
                                      : value < input.low || value > input.high) {
      counts.unknown.add(line, cell);
    }
    encoded_.resize(encoded_.size() + input.width());
    input.encode(value, &encoded_[encoded_.size() - input.width()]);
    next_ = (next_ + 1) % counts_.size();
  }

  /// Adds the next input's category.
  void add_category(std::string_view cell, char mark, std::size_t line) {
    if (is_missing(cell)) return add_value(missing, line, cell);
    const std::optional<std::size_t> place = model_.categories_[next_].find(cell, mark);
    add_value(place ? static_cast<double>(*place) : Input::unseen, line, cell);
  }

  /// The predictions for the rows added since the last call.
  std::vector<Prediction> run() {
    const NoGrad no_grad;
    const Target& target = model_.target();
    const Tensor x = from_vector(encoded_, {-1, width_of(model_.inputs())});
    encoded_.clear();
    const std::vector<double> outputs = target.decode(model_.network()(x)).to_vector<double>();
    std::vector<Prediction> predictions;
    for (std::size_t at = 0; at < outputs.size(); at += target.width()) {
      predictions.push_back(prediction_from(target, &outputs[at]));
    }
    return predictions;
  }

  void add_notes(Notes& notes) const {
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      const Input& input = model_.inputs()[i];
      const auto& [missing_cells, unknown] = counts_[i];
      if (missing_cells) notes.push_back(input.note_on_filling(missing_cells.count));
      if (!unknown) continue;
      const std::string line = unknown.line > 0 ? " on line " + std::to_string(unknown.line) : "";
      notes.push_back(in_quotes(input.name) + ": " + counted(unknown.count, "cell") + ", such as " +
                      in_quotes(unknown.text) + line +
                      (input.is_categorical()
                           ? ", had a category that training never saw, and got the average one"
                           : ", lay far outside the training range, and got the nearer of " +
                                 spell_number(input.low, 6) + " and " +
                                 spell_number(input.high, 6)));
    }
  }

 private:
  struct Counts {
    Tally missing;
    Tally unknown;
  };

  const TableModel& model_;
  std::vector<Counts> counts_;
  std::vector<float> encoded_;
  std::size_t next_ = 0;
};

namespace {

ReadOptions with_missing_words(ReadOptions options, const TableModel& model) {
  options.missing.insert(options.missing.end(), model.missing_words().begin(),
                         model.missing_words().end());
  return options;
}

/// A file whose cells have been checked against a model's inputs.
class CheckedFile {
 public:
  CheckedFile(const TableModel& model, const std::string& path, const ReadOptions& options)
      : model_(model), sheet_(path, names_of(model.inputs()), with_missing_words(options, model)) {
    for (const std::size_t column :
         sheet_.columns().find_each(names_of(model.inputs()), sheet_.name())) {
      surveys_.push_back({.column = column});
    }
    sheet_.for_each_row([&](const Record& row) {
      for (Survey& survey : surveys_) survey.add(row);
    });
    notes_ = sheet_.notes();

    std::vector<bool> are_numbers;
    for (std::size_t i = 0; i < surveys_.size(); ++i) {
      const Input& input = model.inputs()[i];
      are_numbers.push_back(!input.is_categorical());
      if (input.is_categorical()) continue;
      const bool is_bare = surveys_[i].usual_unit().empty() && is_optional(input.unit);
      require_numbers(sheet_, surveys_[i], is_bare ? "" : input.unit, "empty the cell");
    }
    marks_ = decimal_marks(sheet_, surveys_, are_numbers, notes_);
  }

  const Sheet& sheet() const { return sheet_; }

  /// Calls `on_row` as each row is read, and a little later `on_prediction`, in the same order.
  template <class OnRow, class OnPrediction>
  Notes predict(const OnRow& on_row, const OnPrediction& on_prediction) {
    Predictor predictor(model_);
    std::size_t waiting = 0;
    const auto run = [&] {
      for (Prediction& prediction : predictor.run()) on_prediction(std::move(prediction));
      waiting = 0;
    };
    sheet_.for_each_row([&](const Record& row) {
      for (std::size_t i = 0; i < surveys_.size(); ++i) {
        const std::size_t column = surveys_[i].column;
        if (model_.inputs()[i].is_categorical()) {
          predictor.add_category(row.cells[column], marks_[i], row.line);
        } else {
          predictor.add_value(number_at(sheet_, row, column, marks_[i]), row.line,
                              row.cells[column]);
        }
      }
      on_row(row);
      if (++waiting == batch_rows) run();
    });
    if (waiting > 0) run();
    predictor.add_notes(notes_);
    return notes_;
  }

 private:
  const TableModel& model_;
  Sheet sheet_;
  std::vector<Survey> surveys_;
  std::vector<char> marks_;
  Notes notes_;
};

/// The value of text that C++ gives for a number column. Its decimal mark must be a point.
double number_from(const Input& input, std::string_view text) {
  if (is_missing_number(text)) return missing;
  const std::optional<Number> number = scan_number(text);
  const bool unit_fits =
      number && (number->unit == input.unit || (number->unit.empty() && is_optional(input.unit)));
  if (!unit_fits || number->decimal == ',' || number->doubtful == ',') {
    fail("predict", in_quotes(input.name), " is ", in_quotes(text), "; give it as a number");
  }
  return number->value;
}

}  // namespace

Prediction TableModel::predict(const Row& row, Notes* notes) const {
  std::vector<const Cell*> cells;
  for (const Input& input : inputs_) {
    if (const auto exact = row.find(input.name); exact != row.end())
      cells.push_back(&exact->second);
  }
  if (cells.size() < inputs_.size()) {  // Some name is spelled another way, or is absent.
    std::vector<std::string> names;
    for (const auto& [name, cell] : row) names.push_back(name);
    cells.clear();
    for (const std::size_t column : Names(names).find_each(names_of(inputs_), "predict")) {
      cells.push_back(&row.at(names[column]));
    }
  }

  Predictor predictor(*this);
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const double* number = std::get_if<double>(&cells[i]->content);
    const std::string text = number != nullptr
                                 ? spell_number(*number)
                                 : std::string(trimmed(std::get<std::string>(cells[i]->content)));
    if (std::ranges::count(missing_words_, text) > 0) {
      predictor.add_value(missing, 0, text);
    } else if (inputs_[i].is_categorical()) {
      predictor.add_category(text, '.', 0);
    } else {
      predictor.add_value(number != nullptr ? *number : number_from(inputs_[i], text), 0, text);
    }
  }
  if (notes != nullptr) predictor.add_notes(*notes);
  return predictor.run()[0];
}

std::vector<Prediction> TableModel::predict_file(const std::string& path,
                                                 const ReadOptions& options, Notes* notes) const {
  std::vector<Prediction> predictions;
  const Notes made =
      CheckedFile(*this, path, options)
          .predict([](const Record&) {},
                   [&](Prediction&& prediction) { predictions.push_back(std::move(prediction)); });
  if (notes != nullptr) notes->insert(notes->end(), made.begin(), made.end());
  return predictions;
}

Notes TableModel::write_predictions(const std::string& path, std::ostream& out,
                                    const ReadOptions& options,
                                    const std::vector<std::string>& keep) const {
  CheckedFile file(*this, path, options);
  const Names& names = file.sheet().columns();
  const std::vector<std::size_t> kept = names.find_listed(keep, file.sheet().name());
  for (const std::size_t column : kept) out << csv_cell(names.all()[column]) << ',';
  out << "prediction";
  for (const std::string& label : target_.labels) out << ',' << csv_cell("probability_" + label);
  out << '\n';

  std::vector<std::string> label_cells(target_.labels.size());
  std::ranges::transform(target_.labels, label_cells.begin(), csv_cell);
  std::deque<std::string> lines;  // Started for rows that await their predictions.
  const auto start_line = [&](const Record& row) {
    std::string& line = lines.emplace_back();
    for (const std::size_t column : kept) line += csv_cell(row.cells[column]) + ',';
  };
  const auto finish_line = [&](const Prediction& prediction) {
    std::string& line = lines.front();
    line += label_cells.empty() ? prediction.text
                                : label_cells[static_cast<std::size_t>(prediction.value)];
    for (const double p : prediction.probabilities) line += ',' + spell_number(p, float32_digits);
    if (!(out << line << '\n')) fail("predict", "cannot write the predictions");
    lines.pop_front();
  };
  return file.predict(start_line, finish_line);
}

}  // namespace tapegrad::tools
