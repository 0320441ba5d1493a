// Training a table model. Each time the validation loss stalls, the rate falls; then the run stops.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/tools/model/learner.hpp>
#include <tapegrad/tools/model/training.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace tapegrad::tools {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t stalls_to_stop = 3;
constexpr double rate_after_stall = 0.3;

/// Unless the options say, a batch is a power of two from 16 to 256, near a twentieth of the rows.
std::size_t steps_per_epoch(std::size_t rows, const TrainOptions& options) {
  const std::size_t usual = std::clamp<std::size_t>(std::bit_floor(rows / 20), 16, 256);
  return (rows - 1) / options.batch.value_or(usual) + 1;
}

/// Watches the validation loss, and says when it has stalled.
class Plateau {
 public:
  /// It waits 8 epochs for a gain, but at least 100 steps, and not much over 2,000.
  Plateau(std::size_t steps, double constant_loss, bool has_classes)
      : patience_(std::max(std::clamp<std::size_t>(2000 / steps, 2, 8),
                           std::min<std::size_t>(100 / steps, 50))),
        // Once classes are told apart, their loss falls for ever and nothing is gained.
        negligible_((has_classes ? 1e-3 : 1e-5) * constant_loss) {}

  bool stalls_at(double loss) {
    ++waited_;
    if (loss < 0.998 * mark_ - negligible_) {
      mark_ = loss;
      waited_ = 0;
    }
    if (waited_ < patience_) return false;
    waited_ = 0;
    ++stalls_;
    return true;
  }

  std::size_t stalls() const { return stalls_; }

 private:
  std::size_t patience_;
  double negligible_;
  double mark_ = infinity;
  std::size_t waited_ = 0;
  std::size_t stalls_ = 0;
};

class Trainer {
 public:
  Trainer(const Dataset& data, const TrainOptions& options,
          const std::function<void(const Progress&)>& report)
      : data_(data),
        most_epochs_(options.epochs),
        report_(report),
        judged_rows_(data.validation_rows().empty() ? data.training_rows()
                                                    : data.validation_rows()),
        steps_(steps_per_epoch(data.training_rows().size(), options)),
        result_{data.new_model(options.architecture)},
        network_(result_.model.network()),
        learner_(data, options, network_, steps_),
        first_rate_(learner_.rate()),
        constant_loss_(mean_loss(constant_baseline(data), data, data.training_rows())) {}

  Trained run() {
    Plateau plateau(steps_, constant_loss_, data_.target().is_categorical());
    while (progress_.epoch < most_epochs_ && plateau.stalls() < stalls_to_stop) {
      ++progress_.epoch;
      result_.training_losses.push_back(train_one_epoch());
      if (plateau.stalls_at(validate())) learner_.scale_rate(rate_after_stall);

      const auto epoch = static_cast<double>(progress_.epoch);
      const double stages = static_cast<double>(plateau.stalls()) + epoch / (epoch + 10);
      progress_.share_of_run =
          std::max(epoch / static_cast<double>(most_epochs_), stages / (stalls_to_stop + 1));
      if (report_) report_(progress_);
    }
    finish();
    return std::move(result_);
  }

 private:
  double train_one_epoch() {
    const Tensor permutation = randperm(data_.training_rows().size());
    const std::span<const std::int64_t> order = permutation.span<std::int64_t>();
    std::vector<std::size_t> rows;
    double sum = 0;
    for (std::size_t step = 0; step < steps_; ++step) {
      // Batches of nearly equal size: a last one of two rows would be a full step of noise.
      const std::size_t start = step * order.size() / steps_;
      const std::size_t end = (step + 1) * order.size() / steps_;
      rows.clear();
      for (std::size_t i = start; i < end; ++i) rows.push_back(data_.training_rows()[order[i]]);
      const double loss = learner_.step(data_.x(rows), data_.y(rows));
      if (!std::isfinite(loss)) fail_as_diverged("training", loss);
      sum += loss * static_cast<double>(rows.size());
      progress_.share_of_epoch = static_cast<double>(end) / static_cast<double>(order.size());
      if (report_ && step % 256 == 255) report_(progress_);
    }
    learner_.update_average();
    const double mean = sum / static_cast<double>(order.size());
    if (mean > 100 * std::max(constant_loss_, 1.0)) fail_as_diverged("training", mean);
    return mean;
  }

  /// Returns the validation loss, and keeps the weights if it is the best yet.
  double validate() {
    const double loss = mean_loss(std::cref(network_), data_, judged_rows_);
    if (!std::isfinite(loss)) fail_as_diverged("validation", loss);
    result_.validation_losses.push_back(loss);
    if (loss < progress_.validation_loss) {
      progress_.validation_loss = loss;
      result_.best_epoch = progress_.epoch;
      best_ = network_.state_dict();
      for (auto& [name, tensor] : best_.tensors) tensor = tensor.detach().clone();
    }
    return loss;
  }

  void finish() {
    network_.load_state_dict(best_);
    const Rows rows = data_.training_rows();
    const double loss = mean_loss(std::cref(network_), data_,
                                  rows.first(std::min<std::size_t>(rows.size(), 10'000)));
    if (loss > 5 * std::max(constant_loss_, 1.0)) fail_as_diverged("final training", loss);

    const Forward baseline = constant_baseline(data_);
    if (progress_.validation_loss > 0.99 * mean_loss(baseline, data_, judged_rows_)) {
      result_.notes.emplace_back(
          "the model is no better than a constant; the inputs may say little about the target");
    }
    result_.scores = scores_of(std::cref(network_), data_, judged_rows_);
    result_.baseline_scores = scores_of(baseline, data_, judged_rows_);
  }

  [[noreturn]] void fail_as_diverged(const char* which, double loss) const {
    fail("train", "the run diverged in epoch ", progress_.epoch, ": the ", which, " loss is ",
         std::abs(loss), ", against ", constant_loss_,
         " for a constant. Try a rate (--lr) well below ", first_rate_);
  }

  const Dataset& data_;
  std::size_t most_epochs_;
  const std::function<void(const Progress&)>& report_;
  Rows judged_rows_;
  std::size_t steps_;
  Trained result_;
  nn::Sequential network_;
  Learner learner_;
  double first_rate_;
  double constant_loss_;
  StateDict best_;
  Progress progress_{.validation_loss = infinity};
};

}  // namespace

Trained train(const Dataset& data, const TrainOptions& options,
              const std::function<void(const Progress&)>& report) {
  if (options.epochs == 0 || options.batch == 0U)
    fail("train", "epochs and batch must be at least 1");
  return Trainer(data, options, report).run();
}

}  // namespace tapegrad::tools
