// Asks the CPU, and the variable TAPEGRAD_ISA, which instruction set to use.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tensor/isa.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

namespace tapegrad {
namespace kernels {
namespace {

constexpr std::array<std::string_view, 3> names{"baseline", "avx2", "avx512"};

// The compiler's test also asks whether the operating system saves the wide registers.
Isa widest_on_this_cpu() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Isa::baseline;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512vl");
  return avx512 ? Isa::avx512 : Isa::avx2;
#else
  return Isa::baseline;
#endif
}

}  // namespace

Isa widest_isa() {
  const char* cap = std::getenv("TAPEGRAD_ISA");
  if (cap == nullptr || *cap == '\0') return widest_on_this_cpu();
  const auto* name = std::find(names.begin(), names.end(), cap);
  if (name == names.end()) fail("TAPEGRAD_ISA", "is '", cap, "'; use baseline, avx2 or avx512");
  return std::min(static_cast<Isa>(name - names.begin()), widest_on_this_cpu());
}

}  // namespace kernels

std::string isa() { return std::string(kernels::names[static_cast<int>(kernels::active_isa())]); }

}  // namespace tapegrad
