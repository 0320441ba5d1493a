// Tries float32 inputs in order, on every instruction set.
#pragma once

#include <vector>

#include "measure.hpp"

namespace accuracy {

// The errors on each instruction set, over one in `stride` blocks of 4,096 consecutive numbers.
// A stride of 1 covers every finite float32.
std::vector<Errors> sweep_float32(const Case& unrounded, int stride);

}  // namespace accuracy
