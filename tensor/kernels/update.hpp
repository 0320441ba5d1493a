// An optimiser's update of one parameter, in one pass over memory.
#pragma once

#include <tapegrad/tensor/kernels/dispatch.hpp>
#include <tapegrad/tensor/update_rule.hpp>

#include <cstdint>

namespace tapegrad::kernels {

struct UpdateKernels {
  // Updates the elements in [begin, end).
  using Kernel = void(const UpdateRule& rule, const Update& update, std::int64_t begin,
                      std::int64_t end);
  Kernel* by_method[4];  // NOLINT(modernize-avoid-c-arrays)
};

TAPEGRAD_KERNEL_TABLE(UpdateKernels, update_kernels)

}  // namespace tapegrad::kernels
