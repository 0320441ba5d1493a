// The column to predict, and what the network's outputs mean.
#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/model/target.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>

namespace tapegrad::tools {

namespace F = nn::functional;

Tensor Target::decode(const Tensor& outputs) const {
  const Tensor wide = outputs.to(float64);
  if (is_categorical()) return F::softmax(wide, 1);
  return log_limit ? exp(minimum(wide, *log_limit)) : wide;
}

Tensor Target::loss(const Tensor& outputs, const Tensor& targets) const {
  if (is_categorical()) return F::cross_entropy(outputs, targets);
  if (!log_limit) return F::mse_loss(outputs, targets);
  // Like squared error, and unlike squared error between logarithms, this is least at the mean.
  // Past the limit it rises in a straight line, so that it cannot overflow.
  const Tensor held = minimum(outputs, *log_limit);
  const Tensor deviance = exp(held) - targets - targets * (held - log(maximum(targets, 1e-30)));
  return (deviance + (outputs - held)).mean();
}

Target fit_target(const Column& column, Rows rows) {
  Target target{column.name, column.labels};
  if (!column.is_categorical()) target.scaling = fit_scaling(column, rows);
  const auto [mean, deviation] = target.scaling;
  if (column.labels.size() == 1 || deviation == 0) {
    fail("train", "the target ", in_quotes(column.name),
         " is the same in every training row, so there is nothing to learn");
  }
  if (column.is_categorical() || deviation < 1.5 * mean) return target;

  double high = 0;
  for (const std::size_t row : rows) high = std::max(high, column[row]);
  const auto is_negative = [&](float cell) { return column.value_of(cell) < 0; };
  if (std::ranges::none_of(column.cells, is_negative)) {
    target.scaling = {0, mean};
    target.log_limit = std::log(4 * high / mean);
  }
  return target;
}

}  // namespace tapegrad::tools
