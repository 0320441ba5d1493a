// Building a table model's network.
#include <tapegrad/nn/activation_modules.hpp>
#include <tapegrad/nn/linear.hpp>
#include <tapegrad/tools/model/table_model.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>

namespace tapegrad::tools {
namespace {

constexpr std::int64_t max_width = 20'000;
constexpr std::int64_t max_weights = 50'000'000;

void check_activation(const std::string& name) {
  // Softmax and GLU mix a layer's units, so they do not fit between hidden layers.
  std::vector<std::string> allowed{"prelu", "rrelu"};
  for (const nn::ActivationInfo& info : nn::activations()) {
    if (info.pointwise) allowed.push_back(info.name);
  }
  std::ranges::sort(allowed);
  if (!std::ranges::binary_search(allowed, name)) {
    fail("model", "the activation ", in_quotes(name), " is not one of ",
         listed(allowed, allowed.size()));
  }
}

void check_widths(const std::vector<std::int64_t>& widths) {
  if (widths[0] > max_width) {
    fail("model", "the columns and their categories come to ", widths[0],
         " inputs, past the limit of ", max_width, "; pass some columns to --ignore");
  }
  std::int64_t weights = 0;
  for (std::size_t i = 1; i < widths.size(); ++i) {
    if (widths[i] < 1 || widths[i] > max_width) {
      fail("model", "a hidden width is ", widths[i], ", but must be from 1 to ", max_width);
    }
    weights += widths[i - 1] * widths[i];
  }
  if (weights > max_weights) {
    fail("model", "the network has ", weights, " weights, past the limit of ", max_weights,
         "; choose smaller hidden widths");
  }
}

}  // namespace

TableModel::TableModel(std::vector<Input> inputs, Target target, Architecture architecture,
                       std::vector<std::string> missing_words)
    : inputs_(std::move(inputs)),
      target_(std::move(target)),
      architecture_(std::move(architecture)),
      missing_words_(std::move(missing_words)) {
  std::vector<std::int64_t> widths = architecture_.hidden;
  widths.insert(widths.begin(), static_cast<std::int64_t>(width_of(inputs_)));
  widths.push_back(target_.width());
  check_activation(architecture_.activation);
  check_widths(widths);

  for (std::size_t i = 1; i < widths.size(); ++i) {
    if (i > 1) network_.add(nn::activation(architecture_.activation));
    network_.add(nn::Linear(widths[i - 1], widths[i]));
  }
  network_.eval();
  for (const Input& input : inputs_) categories_.emplace_back(input.labels);
}

}  // namespace tapegrad::tools
