// Sharing large loops among OpenMP threads.
#pragma once

#include <cstdint>

namespace tapegrad {

/// Sets how many threads large ops may use. Results are the same bits at any count.
void set_num_threads(int count);

/// How many threads large ops may use: at first, as many as the process has CPUs for.
[[nodiscard]] int get_num_threads();

// Below this much work, in CPU cycles, waking another thread costs more than it saves.
inline constexpr double cycles_worth_sharing = 12000;

using SharedWork = void (*)(const void* work, std::int64_t begin, std::int64_t end) noexcept;
void share_among_threads(std::int64_t count, double cycles, std::int64_t step, const void* work,
                         SharedWork call);

// Calls work(begin, end) on ranges that cover [0, count) and begin at multiples of `step`.
// `cycles_each` is a rough cost of one item. The work must not throw, so it must not allocate, and
// its results must not depend on where the ranges are cut.
template <class Work>
[[gnu::always_inline]] inline void parallel_for(std::int64_t count, double cycles_each,
                                                std::int64_t step, const Work& work) {
  const double cycles = static_cast<double>(count) * cycles_each;
  if (cycles < cycles_worth_sharing) return work(std::int64_t{0}, count);
  share_among_threads(count, cycles, step, &work,
                      [](const void* shared, std::int64_t begin, std::int64_t end) noexcept {
                        (*static_cast<const Work*>(shared))(begin, end);
                      });
}

}  // namespace tapegrad
