// How well a network does on some rows of a data set.
#pragma once

#include <tapegrad/tools/model/dataset.hpp>

#include <functional>
#include <string>
#include <vector>

namespace tapegrad::tools {

/// From encoded rows to a network's outputs.
using Forward = std::function<Tensor(const Tensor&)>;

/// One measure of a fit.
struct Score {
  std::string name;
  double value;
};

/// The target's loss over `rows`.
double mean_loss(const Forward& forward, const Dataset& data, Rows rows);

/// Log loss, balanced accuracy and accuracy; or mean absolute error, RMSE and R^2.
std::vector<Score> scores_of(const Forward& forward, const Dataset& data, Rows rows);

/// The baseline, which ignores its inputs: the shares of the classes, or the mean.
Forward constant_baseline(const Dataset& data);

}  // namespace tapegrad::tools
