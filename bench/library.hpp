// Picks the library under test, so that one program times both tapegrad and LibTorch.
#pragma once

#include <string>

#ifdef WITH_LIBTORCH
#include "libtorch_adapter.hpp"

inline std::string library_name() {
  return "LibTorch " TORCH_VERSION " " + at::get_cpu_capability();
}
#else
#include <tapegrad/tapegrad.hpp>

inline std::string library_name() { return "tapegrad " TAPEGRAD_VERSION " " + tapegrad::isa(); }
#endif

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace F = tg::nn::functional;

/// Records a chain of `ops` one-element ops on `x`, and runs backward through it.
inline void run_chain(const tg::Tensor& x, int ops) {
  tg::Tensor y = x;
  for (int i = 0; i < ops; i += 2) y = y * x + x;
  y.backward();
}
