// Stores that go straight to memory. An ordinary store first reads the line that it will overwrite,
// which is wasted on a result too large to stay in any cache.
#pragma once

#include <tapegrad/tensor/kernels/simd.hpp>

namespace tapegrad::kernels::TAPEGRAD_TARGET {

// Whether a result of this many elements, with its inputs and their gradients, outgrows the caches.
template <class T>
constexpr bool is_worth_streaming(int64_t count) {
  return count * sizeof(T) >= (std::size_t{8} << 20);
}

// `to` must be aligned to a batch.
template <class T>
void stream(T* to, const Batch<T>& values) {
#if defined(__AVX512F__)
  _mm512_stream_ps(reinterpret_cast<float*>(to), same_bits<__m512>(values.data));
#elif defined(__AVX2__)
  _mm256_stream_ps(reinterpret_cast<float*>(to), same_bits<__m256>(values.data));
#else
  store(to, values);
#endif
}

// Makes what was streamed visible to other threads.
inline void finish_streaming() {
#if defined(__AVX2__)
  _mm_sfence();
#endif
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
