// The network while it learns: its steps, and the running average of its weights.
#pragma once

#include <tapegrad/optim/optimizer.hpp>
#include <tapegrad/tools/model/training.hpp>

#include <cstddef>
#include <vector>

namespace tapegrad::tools {

/// Three things suit it to tables, and the result is still a plain MLP:
///  - Each input has a gain that learns fast, so that useless columns fade and useful ones sharpen.
///    The gains are folded into the first layer's weights.
///  - A small table of classes gets noise on its numbers.
///  - The result is an average over the last steps, which smooths out the noise of the batches.
class Learner {
 public:
  /// Starts from random weights. The average goes into `result`, which has the same architecture.
  Learner(const Dataset& data, const TrainOptions& options, const nn::Sequential& result,
          std::size_t steps_per_epoch);

  /// Takes one step on a batch, and returns its loss before the step.
  double step(Tensor x, const Tensor& y);
  /// Brings the result up to date.
  void update_average();
  /// Multiplies the learning rate.
  void scale_rate(double factor);
  /// The network's learning rate.
  double rate() const { return optimizers_[0].lr(); }

 private:
  const Target& target_;
  nn::Sequential network_;
  Tensor gains_;  // These two serve only AdamW: the other optimisers train a plain MLP.
  Tensor noise_;
  std::vector<optim::Optimizer> optimizers_;
  Tensors weights_;
  Tensors averages_;
  double window_;  // About how many updates the average remembers.
  std::size_t steps_ = 0;
  std::size_t updates_ = 0;
};

}  // namespace tapegrad::tools
