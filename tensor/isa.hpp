// Which instruction set the kernels use. It is chosen once, at run time.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace tapegrad {

/// The instruction set in use: "baseline" (SSE2 or NEON), "avx2" or "avx512".
std::string isa();

namespace kernels {

enum class Isa : std::uint8_t { baseline, avx2, avx512, unchosen };

// The widest set that the CPU has and the variable TAPEGRAD_ISA allows.
[[gnu::cold]] Isa widest_isa();

// Tests lower this to compare instruction sets in one process.
inline constinit std::atomic<Isa> chosen_isa{Isa::unchosen};

inline Isa active_isa() {
  const Isa chosen = chosen_isa.load(std::memory_order_relaxed);
  if (chosen != Isa::unchosen) [[likely]] {
    return chosen;
  }
  return chosen_isa = widest_isa();
}

}  // namespace kernels
}  // namespace tapegrad
