// Moving values between lanes. Both uses are butterflies: one exchange for each bit of a lane's
// number.
#pragma once

#include <tapegrad/tensor/kernels/simd.hpp>

#include <type_traits>
#include <utility>

namespace tapegrad::kernels::TAPEGRAD_TARGET {

// Lane i of the result is lane index[i] of a and b laid end to end. xsimd 8 has no such shuffle.
template <class T, int... index>
Batch<T> pick(const Batch<T>& a, const Batch<T>& b) {
  using Vector [[gnu::vector_size(sizeof(Batch<T>))]] = T;
  const auto first = same_bits<Vector>(Register<T>(a));
  const auto second = same_bits<Vector>(Register<T>(b));
#if defined(__clang__)
  return same_bits<Register<T>>(__builtin_shufflevector(first, second, index...));
#else
  using Index [[gnu::vector_size(sizeof(Batch<T>))]] = xsimd::as_integer_t<T>;
  return same_bits<Register<T>>(__builtin_shuffle(first, second, Index{index...}));
#endif
}

template <class T>
using EachLane = std::make_integer_sequence<int, width<T>>;

// Sees a and b as rows of blocks of `size` lanes, and transposes each 2 x 2 square of blocks.
template <int size, class T, int... lane>
void exchange(Batch<T>& a, Batch<T>& b, std::integer_sequence<int, lane...> /*lanes*/) {
  constexpr int in_b = width<T>;
  const Batch<T> upper = pick<T, ((lane & size) != 0 ? in_b + lane - size : lane)...>(a, b);
  b = pick<T, ((lane & size) != 0 ? in_b + lane : lane + size)...>(a, b);
  a = upper;
}

template <int size, class T, int... lane>
Batch<T> swap_blocks(const Batch<T>& x, std::integer_sequence<int, lane...> /*lanes*/) {
  return pick<T, (lane ^ size)...>(x, x);
}

// Folds together all the lanes that are a multiple of `apart` apart. Each of them gets the result.
template <int apart = 1, class T, class Fold>
Batch<T> fold_lanes(const Batch<T>& x, const Fold& fold) {
  if constexpr (apart >= width<T>) {
    return x;
  } else {
    return fold_lanes<2 * apart>(fold(x, swap_blocks<apart>(x, EachLane<T>{})), fold);
  }
}

// Transposes the square whose rows are `width<T>` batches.
template <int size = 1, class T>
void transpose_square(Batch<T>* rows) {
  if constexpr (size < width<T>) {
#pragma GCC unroll 16
    for (int i = 0; i < width<T>; ++i) {
      if ((i & size) == 0) exchange<size>(rows[i], rows[i + size], EachLane<T>{});
    }
    transpose_square<2 * size>(rows);
  }
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
