// An optimiser's update of one parameter, in one pass over memory.
#pragma once

#include <tapegrad/tensor/kernels/dispatch.hpp>
#include <tapegrad/tensor/update_rule.hpp>

#include <cstdint>

namespace tapegrad::kernels {

// Contiguous arrays of one dtype and length. A running average that the rule does not use is null.
struct UpdateArrays {
  void* parameter;
  const void* gradient;
  void* velocity;  // SGD's and RMSprop's momentum; Adam's mean gradient
  void* square;    // the mean squared gradient
  void* extra;     // amsgrad's largest `square`; centred RMSprop's mean gradient
};

struct UpdateKernels {
  // Updates the elements in [begin, end).
  using Update = void(const UpdateRule& rule, const StepFactors& factors,
                      const UpdateArrays& arrays, std::int64_t begin, std::int64_t end);
  Update* by_method[4];  // NOLINT(modernize-avoid-c-arrays)
};

TAPEGRAD_KERNEL_TABLE(UpdateKernels, update_kernels)

}  // namespace tapegrad::kernels
