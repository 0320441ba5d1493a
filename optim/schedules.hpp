// Schedules: they change an optimiser's learning rate as training goes on.
#pragma once

#include <tapegrad/optim/optimizer.hpp>

#include <cstdint>

namespace tapegrad::optim {

/// The base of all schedules. The optimiser must outlive it.
class Schedule : public Stateful {
 public:
  /// Moves on by one epoch or batch, as you choose, and sets the optimiser's rate.
  void step();

  [[nodiscard]] StateDict state_dict() const override;
  [[nodiscard]] Commit prepare_load(const StateDict& state) override;

 protected:
  explicit Schedule(Optimizer& optimizer) : optimizer_(&optimizer), initial_lr_(optimizer.lr()) {}

  /// The rate after `steps` steps, from the first rate and the present one. Override it.
  [[nodiscard]] virtual double lr_after(std::int64_t steps, double initial,
                                        double present) const = 0;

 private:
  Optimizer* optimizer_;
  double initial_lr_;
  std::int64_t steps_ = 0;
};

/// Multiplies the rate by `gamma` every `step_size` steps.
class StepLR : public Schedule {
 public:
  StepLR(Optimizer& optimizer, Integer step_size, double gamma = 0.1);

 private:
  [[nodiscard]] double lr_after(std::int64_t steps, double initial, double present) const override;

  std::int64_t step_size_;
  double gamma_;
};

/// Lowers the rate to `eta_min` along half a cosine wave of `t_max` steps.
class CosineAnnealingLR : public Schedule {
 public:
  CosineAnnealingLR(Optimizer& optimizer, Integer t_max, double eta_min = 0);

 private:
  [[nodiscard]] double lr_after(std::int64_t steps, double initial, double present) const override;

  std::int64_t t_max_;
  double eta_min_;
};

}  // namespace tapegrad::optim
