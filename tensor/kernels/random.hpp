// The kernels that fill memory with random numbers.
#pragma once

#include <tapegrad/tensor/kernels/dispatch.hpp>
#include <tapegrad/tensor/random.hpp>

namespace tapegrad::kernels {

// Random bits come in blocks of this size, each of which depends only on its position.
inline constexpr int64_t random_block_bytes = 256;

struct Draw {
  void* out;
  RandomState state;
  double first, second;  // the distribution's parameters, as in tensor/random.hpp
};

// Fills the elements [begin, end), where `begin` is the start of a block.
using Sampler = void (*)(const Draw& draw, int64_t begin, int64_t end);

struct Samplers {
  Sampler uniform;  // for int64: all 64 bits at random
  Sampler normal;
  Sampler bernoulli;
};

TAPEGRAD_KERNEL_TABLE(Samplers, samplers)

}  // namespace tapegrad::kernels
