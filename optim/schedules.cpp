// The formulas of the schedules, and their state in a file.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/optim/schedules.hpp>

#include <cmath>
#include <numbers>

namespace tapegrad::optim {

void Schedule::step() {
  optimizer_->set_lr(lr_after(steps_ + 1, initial_lr_, optimizer_->lr()));
  ++steps_;
}

StateDict Schedule::state_dict() const {
  return {{{"step", tensor(steps_, int64)}, {"initial_lr", tensor(initial_lr_, float64)}}};
}

Stateful::Commit Schedule::prepare_load(const StateDict& state) {
  check_layout(state, state_dict());
  return [this, steps = state.count("step"), initial_lr = state.at("initial_lr", {}).item()] {
    steps_ = steps;
    initial_lr_ = initial_lr;
  };
}

StepLR::StepLR(Optimizer& optimizer, Integer step_size, double gamma)
    : Schedule(optimizer), step_size_(step_size), gamma_(gamma) {
  if (step_size < 1 || !std::isfinite(gamma) || gamma < 0) {
    fail("StepLR", "needs step_size >= 1 and gamma >= 0, but got ", step_size_, " and ", gamma);
  }
}

double StepLR::lr_after(int64_t steps, double /*initial*/, double present) const {
  return steps % step_size_ == 0 ? present * gamma_ : present;
}

CosineAnnealingLR::CosineAnnealingLR(Optimizer& optimizer, Integer t_max, double eta_min)
    : Schedule(optimizer), t_max_(t_max), eta_min_(eta_min) {
  if (t_max < 1 || !std::isfinite(eta_min) || eta_min < 0) {
    fail("CosineAnnealingLR", "needs t_max >= 1 and eta_min >= 0, but got ", t_max_, " and ",
         eta_min);
  }
}

double CosineAnnealingLR::lr_after(int64_t steps, double initial, double /*present*/) const {
  const double angle = std::numbers::pi * static_cast<double>(steps) / static_cast<double>(t_max_);
  return eta_min_ + (initial - eta_min_) * (1 + std::cos(angle)) / 2;
}

}  // namespace tapegrad::optim
