// What all optimisers share: the step over all parameters, their running averages, and files.
#pragma once

#include <tapegrad/autograd/state.hpp>
#include <tapegrad/autograd/tensor.hpp>
#include <tapegrad/tensor/update_rule.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tapegrad::optim {

/// The base of SGD, Adam, AdamW and RMSprop. It can be moved, but not copied.
class Optimizer : public Stateful {
 public:
  Optimizer(Optimizer&&) = default;
  Optimizer& operator=(Optimizer&&) = default;

  /// Makes every gradient undefined, ready for the next `backward`.
  void zero_grad();
  /// Updates each parameter that has a gradient. If it throws, no parameter has changed.
  void step();

  /// The learning rate.
  [[nodiscard]] double lr() const { return rule_.lr; }
  /// Changes the learning rate.
  void set_lr(double lr);

  [[nodiscard]] StateDict state_dict() const override;
  [[nodiscard]] Commit prepare_load(const StateDict& state) override;

 protected:
  Optimizer(const Tensors& parameters, const kernels::UpdateRule& rule);

 private:
  // One parameter and what the optimiser remembers about it.
  struct Slot {
    Tensor parameter;
    std::int64_t steps = 0;
    std::array<Tensor, 3> moments = {};  // undefined where the rule needs none
    Tensor packed_parameter = {};        // contiguous copies, made only of what is not contiguous
    Tensor packed_gradient = {};
    DType dtype = float32;  // what the moments have been prepared for
    std::int64_t numel = -1;

    [[nodiscard]] bool fits(const Array& array) const {
      return array.dtype() == dtype && array.numel() == numel && array.is_contiguous();
    }
  };

  void prepare(Slot& slot) const;
  kernels::Update next_update(Slot& slot);
  void finish_with_view(const Slot& slot, std::size_t count) const;
  static StateDict state_of(const kernels::UpdateRule& rule, const std::vector<Slot>& slots);

  kernels::UpdateRule rule_;
  kernels::StepFactors factors_;  // kept from one parameter to the next, to save two pow calls
  std::vector<Slot> slots_;
  std::vector<kernels::Update> updates_;  // room for one step's, so that a step allocates nothing
};

}  // namespace tapegrad::optim
