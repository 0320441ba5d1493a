// Sharing large loops among OpenMP threads.
#pragma once

#include <cstdint>

namespace tapegrad {

/// Sets how many threads large ops may use. Results are the same bits at any count.
void set_num_threads(int count);

/// How many threads large ops may use: at first, as many as the process has CPUs for.
[[nodiscard]] int get_num_threads();

// Work of fewer CPU cycles than this is never shared.
inline constexpr double cycles_worth_sharing = 3000;

// One thread's part of some work: number `index` of `count` equal parts.
struct Share {
  std::int64_t index = 0;
  std::int64_t count = 1;

  // Calls work(begin, end) on this part of [0, items), unless it is empty. Parts begin at multiples
  // of `step`. A thread always gets the same part, which so stays in its cache from op to op.
  template <class Work>
  void of(std::int64_t items, std::int64_t step, const Work& work) const {
    const auto start_of = [&](std::int64_t part) {
      const std::int64_t start = ((items + step - 1) / step * part + count - 1) / count * step;
      return start < items ? start : items;
    };
    const std::int64_t begin = index == 0 ? 0 : start_of(index);
    const std::int64_t end = index + 1 == count ? items : start_of(index + 1);
    if (begin < end) work(begin, end);
  }
};

// Rewrites one byte of each cache line, which takes the line back from the cores that have read it.
// Each is a round trip, and a core overlaps several times more of them for small stores than for
// the wide ones of the kernel that follows.
inline void claim(void* memory, std::int64_t bytes) {
  volatile auto* first = static_cast<unsigned char*>(memory);
  for (std::int64_t i = 0; i < bytes; i += 64) {
    const unsigned char same = first[i];
    first[i] = same;
  }
}

using SharedWork = void (*)(const void* work, Share share) noexcept;
void share_among_threads(double cycles, const void* work, SharedWork call);

// Calls work(share) once for each share, on as many threads as `cycles`, its rough cost, is worth.
// The work must not throw, so it must not allocate, and its results must not depend on the cuts.
template <class Work>
[[gnu::always_inline]] inline void in_parallel(double cycles, const Work& work) {
  if (cycles < cycles_worth_sharing) return work(Share{});
  share_among_threads(cycles, &work, [](const void* shared, Share share) noexcept {
    (*static_cast<const Work*>(shared))(share);
  });
}

// The same for one loop: calls work(begin, end) on ranges that cover [0, count).
template <class Work>
[[gnu::always_inline]] inline void parallel_for(std::int64_t count, double cycles_each,
                                                std::int64_t step, const Work& work) {
  const double cycles = static_cast<double>(count) * cycles_each;
  if (cycles < cycles_worth_sharing || count <= step) return work(std::int64_t{0}, count);
  in_parallel(cycles, [=](Share share) { share.of(count, step, work); });
}

}  // namespace tapegrad
