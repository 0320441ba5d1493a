// How well a network does on some rows of a data set.
#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/model/scores.hpp>

#include <algorithm>
#include <cmath>

namespace tapegrad::tools {
namespace {

/// Calls `visit(outputs, targets)` on `rows`, a few at a time.
template <class Visit>
void for_each_batch(const Forward& forward, const Dataset& data, Rows rows, const Visit& visit) {
  constexpr std::size_t batch_rows = 512;
  const NoGrad no_grad;
  for (std::size_t start = 0; start < rows.size(); start += batch_rows) {
    const Rows batch = rows.subspan(start, std::min(batch_rows, rows.size() - start));
    visit(forward(data.x(batch)), data.y(batch));
  }
}

std::vector<Score> class_scores(const Forward& forward, const Dataset& data, Rows rows) {
  std::vector<double> right(data.target().labels.size());
  std::vector<double> total(right.size());
  for_each_batch(forward, data, rows, [&](const Tensor& logits, const Tensor& targets) {
    const std::vector<std::size_t> guesses = logits.argmax(1).to_vector<std::size_t>();
    const std::vector<std::size_t> classes = targets.to_vector<std::size_t>();
    for (std::size_t row = 0; row < classes.size(); ++row) {
      ++total[classes[row]];
      if (guesses[row] == classes[row]) ++right[classes[row]];
    }
  });
  double all_right = 0;
  double recalls = 0;
  double classes_seen = 0;
  for (std::size_t i = 0; i < total.size(); ++i) {
    if (total[i] == 0) continue;
    all_right += right[i];
    recalls += right[i] / total[i];
    ++classes_seen;
  }
  return {{"log loss", mean_loss(forward, data, rows)},
          {"balanced accuracy", recalls / classes_seen},
          {"accuracy", all_right / static_cast<double>(rows.size())}};
}

std::vector<Score> amount_scores(const Forward& forward, const Dataset& data, Rows rows) {
  double absolute_errors = 0;
  double squared_errors = 0;
  for_each_batch(forward, data, rows, [&](const Tensor& outputs, const Tensor& targets) {
    const Tensor errors = data.target().decode(outputs) - targets.to(float64);
    absolute_errors += abs(errors).sum().item();
    squared_errors += (errors * errors).sum().item();
  });
  const Tensor targets = data.y(rows).to(float64);
  const Tensor deviations = targets - targets.mean();
  const double squared_deviations = (deviations * deviations).sum().item();
  const auto count = static_cast<double>(rows.size());
  const double scale = data.target().scaling.scale;
  std::vector<Score> scores{{"mean absolute error", scale * absolute_errors / count},
                            {"RMSE", scale * std::sqrt(squared_errors / count)}};
  // R^2 means nothing where the targets all agree.
  if (squared_deviations > 0) scores.push_back({"R^2", 1 - squared_errors / squared_deviations});
  return scores;
}

}  // namespace

double mean_loss(const Forward& forward, const Dataset& data, Rows rows) {
  double sum = 0;
  for_each_batch(forward, data, rows, [&](const Tensor& outputs, const Tensor& targets) {
    sum += data.target().loss(outputs, targets).item() * static_cast<double>(targets.size(0));
  });
  return sum / static_cast<double>(rows.size());
}

std::vector<Score> scores_of(const Forward& forward, const Dataset& data, Rows rows) {
  return data.target().is_categorical() ? class_scores(forward, data, rows)
                                        : amount_scores(forward, data, rows);
}

Forward constant_baseline(const Dataset& data) {
  return [output = data.constant_output()](const Tensor& x) {
    return zeros({x.size(0), 1}) + output;
  };
}

}  // namespace tapegrad::tools
