// The network while it learns: its steps, and the running average of its weights.
#include <tapegrad/tapegrad.hpp>
#include <tapegrad/tools/model/learner.hpp>
#include <tapegrad/tools/table/text.hpp>

#include <algorithm>
#include <cmath>

namespace tapegrad::tools {
namespace {

constexpr std::size_t steps_per_update = 4;

optim::Optimizer make_optimizer(const TrainOptions& options, const Tensors& weights, double decay) {
  const auto& [architecture, name, lr, batch, epochs] = options;
  if (lr && !(*lr > 0 && std::isfinite(*lr)))
    fail("train", "the rate is ", *lr, ", but must be above 0");
  if (name == "adamw")
    return optim::AdamW(weights, {.lr = lr.value_or(0.005), .weight_decay = decay});
  if (name == "adam") return optim::Adam(weights, {.lr = lr.value_or(0.005)});
  if (name == "rmsprop") return optim::RMSprop(weights, {.lr = lr.value_or(0.002)});
  if (name == "sgd") return optim::SGD(weights, {.lr = lr.value_or(0.03), .momentum = 0.9});
  fail("train", "the optimiser ", in_quotes(name), " is not one of adamw, adam, sgd and rmsprop");
}

/// The deviation of the noise on each network input. Classes that few rows and many columns
/// describe are easy to tell apart by chance; noise pushes the boundary away from the rows.
Tensor noise_for(const Dataset& data) {
  std::vector<double> is_number;
  for (const Input& input : data.inputs()) {
    is_number.resize(is_number.size() + input.width(), input.is_categorical() ? 0 : 1);
    if (input.marks_missing) is_number.back() = 0;
  }
  const auto numbers = static_cast<double>(std::ranges::count(is_number, 1));
  const double deviation =
      std::min(0.5, 4 * numbers / static_cast<double>(data.training_rows().size()));
  if (!data.target().is_categorical() || deviation < 0.05) return {};
  return deviation * from_vector(is_number, {-1}, float32);
}

}  // namespace

Learner::Learner(const Dataset& data, const TrainOptions& options, const nn::Sequential& result,
                 std::size_t steps_per_epoch)
    : target_(data.target()),
      network_(data.new_model(options.architecture).network()),
      weights_(network_.parameters()),
      averages_(result.parameters()),
      window_(std::max(16.0, static_cast<double>(steps_per_epoch) / (2 * steps_per_update))) {
  // The fewer the rows, the more the weights must be held back.
  const double decay = std::min(0.5, 60 / static_cast<double>(data.training_rows().size()));
  optimizers_.push_back(make_optimizer(options, weights_, decay));
  if (options.optimizer == "adamw") {
    noise_ = noise_for(data);
    gains_ = ones({width_of(data.inputs())}).requires_grad_();
    optimizers_.push_back(
        optim::AdamW({gains_}, {.lr = std::min(10 * rate(), 0.05), .weight_decay = decay / 3}));
  }

  // Small first weights leave less noise to unlearn, and the last bias starts as the baseline.
  const NoGrad no_grad;
  weights_.front() *= 0.5;
  weights_.back().copy_(data.constant_output());
  network_.train();
}

double Learner::step(Tensor x, const Tensor& y) {
  if (noise_.defined()) x = x + noise_ * randn(x.shape());
  if (gains_.defined()) x = x * gains_;
  const Tensor loss = target_.loss(network_(x), y);
  loss.backward();
  for (optim::Optimizer& optimizer : optimizers_) {
    optimizer.step();
    optimizer.zero_grad();
  }
  if (++steps_ % steps_per_update == 0) update_average();
  return loss.item();
}

void Learner::update_average() {
  const NoGrad no_grad;
  // The share starts at 1 and falls to 1 / window, so that the first steps are soon forgotten.
  const double share = std::max(1 / window_, 4 / static_cast<double>(++updates_ + 3));
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    const Tensor weight = i == 0 && gains_.defined() ? weights_[i] * gains_ : weights_[i];
    averages_[i] += share * (weight - averages_[i]);
  }
}

void Learner::scale_rate(double factor) {
  for (optim::Optimizer& optimizer : optimizers_) optimizer.set_lr(factor * optimizer.lr());
}

}  // namespace tapegrad::tools
