// A table split into training and validation rows, which it hands out as tensors.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/tools/model/dataset.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>

namespace tapegrad::tools {
namespace {

constexpr std::size_t fewest_rows_to_split = 20;
constexpr double most_validation_rows = 50'000;

/// How many of `rows` are in each class.
std::vector<double> class_counts(const Column& target, Rows rows) {
  std::vector<double> counts(target.labels.size());
  for (const std::size_t row : rows) ++counts[static_cast<std::size_t>(target[row])];
  return counts;
}

}  // namespace

Dataset::Dataset(Table table, double validation_share) : table_(std::move(table)) {
  if (!(validation_share >= 0 && validation_share <= 0.5)) {
    fail("train", "the validation share is ", validation_share, ", but must be from 0 to 0.5");
  }
  if (table_.rows() < 2) fail("train", "only ", counted(table_.rows(), "row"), " has a target");
  split(validation_share);
  target_ = fit_target(table_.target, training_rows_);
  note_rare_classes();
  fit_inputs();
}

void Dataset::split(double validation_share) {
  const Column& target = table_.target;
  std::vector<std::size_t> order = randperm(table_.rows()).to_vector<std::size_t>();
  const auto rows = static_cast<double>(order.size());
  double share = std::min(validation_share, most_validation_rows / rows);
  if (order.size() < fewest_rows_to_split) share = 0;

  // Each class gives its share, and at least one row unless it has very few.
  std::vector<double> to_hold_out =
      target.is_categorical() ? class_counts(target, order) : std::vector{rows};
  for (double& count : to_hold_out) {
    count = share > 0 && count >= 4 ? std::max(1.0, std::round(share * count)) : 0;
  }
  std::size_t kept = 0;
  for (const std::size_t row : order) {
    double& left = to_hold_out[target.is_categorical() ? static_cast<std::size_t>(target[row]) : 0];
    if (left-- > 0) {
      validation_rows_.push_back(row);
    } else {
      order[kept++] = row;
    }
  }
  order.resize(kept);
  training_rows_ = std::move(order);
  if (validation_rows_.empty() && validation_share > 0) {
    table_.notes.emplace_back(
        "the table is too small to hold out rows, so the score is on the "
        "training rows and says little about new ones");
  }
}

void Dataset::note_rare_classes() {
  const Column& column = table_.target;
  if (!column.is_categorical() || validation_rows_.empty()) return;

  const std::vector<double> held_out = class_counts(column, validation_rows_);
  std::vector<std::string> rare;
  for (std::size_t i = 0; i < held_out.size(); ++i) {
    if (held_out[i] == 0) rare.push_back(column.labels[i]);
  }
  if (!rare.empty()) {
    table_.notes.push_back(
        in_quotes(column.name) +
        ": these classes have too few rows to validate or to learn well: " + listed(rare));
  }
}

void Dataset::fit_inputs() {
  std::vector<Column> kept;
  std::vector<std::string> constant;
  for (Column& column : table_.inputs) {
    const std::optional<Input> input = fit_input(column, training_rows_);
    if (!input) {
      constant.push_back(column.name);
      continue;
    }
    const auto missing = std::ranges::count_if(column.cells, [](float x) { return std::isnan(x); });
    if (missing > 0) table_.notes.push_back(input->note_on_filling(missing));
    inputs_.push_back(*input);
    kept.push_back(std::move(column));
  }
  table_.inputs = std::move(kept);
  if (!constant.empty()) {
    table_.notes.push_back(listed(constant, constant.size()) +
                           ": left out, because the training rows all agree");
  }
  if (inputs_.empty()) {
    std::string reasons;
    for (const std::string& note : table_.notes) reasons += "\n  " + note;
    fail("train", "no column is left to predict ", in_quotes(target_.name), " from", reasons);
  }
}

Tensor Dataset::x(Rows rows) const {
  const std::size_t width = width_of(inputs_);
  std::vector<float> encoded(rows.size() * width);
  std::vector<double> values(rows.size());
  std::size_t offset = 0;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    // Fetching in a loop of its own lets the cache misses overlap.
    for (std::size_t row = 0; row < rows.size(); ++row) values[row] = table_.inputs[i][rows[row]];
    for (std::size_t row = 0; row < rows.size(); ++row) {
      inputs_[i].encode(values[row], &encoded[row * width + offset]);
    }
    offset += inputs_[i].width();
  }
  return from_vector(encoded, {rows.size(), width});
}

Tensor Dataset::y(Rows rows) const {
  std::vector<double> values;
  values.reserve(rows.size());
  for (const std::size_t row : rows) values.push_back(target_.scaling(table_.target[row]));
  return target_.is_categorical() ? from_vector(values, {-1}, int64)
                                  : from_vector(values, {-1, 1}, float32);
}

Tensor Dataset::constant_output() const {
  if (!target_.is_categorical()) return zeros({1});
  std::vector<double> logits = class_counts(table_.target, training_rows_);
  for (double& logit : logits) logit = std::log(logit / static_cast<double>(training_rows_.size()));
  return from_vector(logits, {-1}, float32);
}

}  // namespace tapegrad::tools
