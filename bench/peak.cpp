// Prints one core's float32 FMA peak in GFLOP/s, on the instruction set this file is compiled for.
#include <array>

#include <xsimd/xsimd.hpp>

#include "cases.hpp"

int main() {
  using Batch = xsimd::batch<float>;
  constexpr int chains =
      12;  // enough independent sums to hide the latency, few enough for registers
  constexpr int steps = 100'000;
  volatile float opaque = 0.5F;

  const auto work = [&] {
    const Batch half(opaque);
    std::array<Batch, chains> sums{};
    for (Batch& sum : sums) sum = Batch(opaque);
    for (int step = 0; step < steps; ++step) {
#pragma GCC unroll 12
      for (Batch& sum : sums) sum = xsimd::fma(sum, half, half);
    }
    Batch total(0.0F);
    for (const Batch& sum : sums) total += sum;
    opaque = total.get(0) / (2 * chains);
  };
  Microseconds best = time_calls(work, 10);
  for (int i = 0; i < 30; ++i) best = std::min(best, time_calls(work, 10));
  print_figure("peak", 10.0 * steps * chains * Batch::size * 2 / best.count() / 1e3);
}
