// What kernels need beyond xsimd: partial batches for the end of a row, and loops over batches.
// The build defines TAPEGRAD_TARGET as baseline, avx2 or avx512.
#pragma once

#include <tapegrad/tensor/formulas/lanes.hpp>

#include <cstdint>
#include <cstring>
#include <utility>

#include <xsimd/xsimd.hpp>

// Marks a function that a table points at. All that it calls is inlined, so the linker cannot hand
// a helper compiled for a wide instruction set to code that runs on a narrow one.
#define TAPEGRAD_KERNEL [[gnu::flatten]]
// The same for a large piece of a kernel, which is called, so that the pieces do not share
// registers.
#define TAPEGRAD_KERNEL_PART [[gnu::flatten, gnu::noinline]]

namespace tapegrad::kernels::TAPEGRAD_TARGET {

using std::int64_t;

template <class T>
using Batch = xsimd::batch<T>;

template <class T>
inline constexpr int64_t width = Batch<T>::size;

// A load or store covers either all lanes, known when compiling, or the first few.
struct AllLanes {};

template <class T>
Batch<T> load(const T* from, AllLanes /*lanes*/ = {}) {
  return Batch<T>::load_unaligned(from);
}

template <class T>
void store(T* to, const Batch<T>& values, AllLanes /*lanes*/ = {}) {
  values.store_unaligned(to);
}

template <class T>
T first_lane(const Batch<T>& values) {
  T lanes[width<T>];  // NOLINT(modernize-avoid-c-arrays)
  store(lanes, values);
  return lanes[0];
}

// 0, 1, 2, ...
template <class T>
Batch<T> lane_numbers() {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  static constexpr T numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(numbers);
}

template <class To, class From>
To same_bits(const From& from) {
  return __builtin_bit_cast(To, from);
}

template <class T>
using Register = typename Batch<T>::register_type;

#if defined(__AVX512F__)
template <class T>
__mmask16 word_mask(int64_t lanes) {
  return static_cast<__mmask16>((1U << (lanes * (sizeof(T) / 4))) - 1);
}
#elif defined(__AVX2__)
template <class T>
__m256i word_mask(int64_t lanes) {
  const auto words = static_cast<int>(lanes * (sizeof(T) / 4));
  return _mm256_cmpgt_epi32(_mm256_set1_epi32(words), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}
#endif

// Reads the first `lanes` elements, from none to a whole batch. The other lanes are zero.
template <class T>
Batch<T> load(const T* from, int64_t lanes) {
#if defined(__AVX512F__)
  return same_bits<Register<T>>(_mm512_maskz_loadu_ps(word_mask<T>(lanes), from));
#elif defined(__AVX2__)
  const auto* words = reinterpret_cast<const float*>(from);
  return same_bits<Register<T>>(_mm256_maskload_ps(words, word_mask<T>(lanes)));
#else
  T padded[width<T>] = {};  // NOLINT(modernize-avoid-c-arrays)
  for (int64_t i = 0; i < width<T>; ++i) padded[i] = i < lanes ? from[i] : T{};
  return load(padded);
#endif
}

template <class T>
void store(T* to, const Batch<T>& values, int64_t lanes) {
#if defined(__AVX512F__)
  // A masked store delays any load from the 64 bytes that it spans, which a lone element shares.
  if (lanes == 1) {
    *to = first_lane(values);
    return;
  }
  _mm512_mask_storeu_ps(to, word_mask<T>(lanes), same_bits<__m512>(Register<T>(values)));
#else
  // One copy for each bit of `lanes`. AVX2 has a masked store, but it is very slow on AMD's CPUs.
  T padded[width<T>];  // NOLINT(modernize-avoid-c-arrays)
  store(padded, values);
#pragma GCC unroll 4
  for (int64_t piece = width<T>; piece > 0; piece /= 2) {
    const int64_t done = lanes & ~(2 * piece - 1);
    if ((lanes & piece) != 0) std::memcpy(to + done, padded + done, piece * sizeof(T));
  }
#endif
}

// The same, with `fill` in the other lanes.
template <class T>
Batch<T> load(const T* from, AllLanes /*lanes*/, T /*fill*/) {
  return load(from);
}

template <class T>
Batch<T> load(const T* from, int64_t lanes, T fill) {
  return select(lane_numbers<T>() < Batch<T>(static_cast<T>(lanes)), load(from, lanes),
                Batch<T>(fill));
}

// Kernels use nothing from <algorithm>: see TAPEGRAD_KERNEL.
constexpr int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

// The larger and the smaller of each pair, or NaN if either is NaN.
template <class B>
B larger(const B& a, const B& b) {
  return select(a == a, select(a > b, a, b), a);  // NOLINT(misc-redundant-expression)
}

template <class B>
B smaller(const B& a, const B& b) {
  return select(a == a, select(a < b, a, b), a);  // NOLINT(misc-redundant-expression)
}

// Calls work(index, lanes) for each whole batch in [0, count), and then for the rest.
template <class T, class Work>
void for_each_batch(int64_t count, const Work& work) {
  int64_t i = 0;
  for (; i + width<T> <= count; i += width<T>) work(i, AllLanes{});
  if (i < count) work(i, count - i);
}

// out[i] = function(in[i]...), a batch at a time. `out` may be one of the inputs.
template <class T, class Function, class... In>
void map(int64_t count, T* out, const Function& function, const In*... in) {
  for_each_batch<T>(count, [&](int64_t i, auto lanes) {
    store(out + i, Batch<T>(function(load(in + i, lanes)...)), lanes);
  });
}

}  // namespace tapegrad::kernels::TAPEGRAD_TARGET
