// How many threads to use, and the one OpenMP region.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tensor/parallel.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fstream>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace tapegrad {
namespace {

using std::int64_t;

constinit std::atomic<int> chosen_threads{0};  // 0 until the first use

#ifdef _OPENMP

// A container may see all of its host's CPUs, and be allowed the time of only a few.
int default_threads() {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return omp_get_max_threads();
  return static_cast<int>(std::clamp<int64_t>(quota / period, 1, omp_get_max_threads()));
}

using Clock = std::chrono::steady_clock;

// When other programs hold the cores, a region waits milliseconds for a thread that is not running.
// So this keeps an account of the time that threads save and lose. Once it is overdrawn, work stays
// on the calling thread for a while, and for twice as long if the next try fails too.
class ThreadAccount {
 public:
  [[nodiscard]] bool is_resting(Clock::time_point now) const { return now < rest_until_; }

  void settle(Clock::duration time_saved, Clock::time_point now) {
    balance_ = std::min(balance_ + time_saved, most_credit);
    if (balance_ == most_credit) rest_ = shortest_rest;
    if (balance_ >= Clock::duration::zero()) return;
    rest_until_ = now + rest_;
    rest_ = std::min(2 * rest_, longest_rest);
    balance_ = first_credit;
  }

 private:
  static constexpr Clock::duration first_credit = std::chrono::milliseconds(1);
  static constexpr Clock::duration most_credit = std::chrono::milliseconds(10);
  static constexpr Clock::duration shortest_rest = std::chrono::milliseconds(4);
  static constexpr Clock::duration longest_rest = std::chrono::milliseconds(500);

  Clock::duration balance_ = first_credit;
  Clock::duration rest_ = shortest_rest;
  Clock::time_point rest_until_{};
};
constinit thread_local ThreadAccount account;

#else
int default_threads() { return 1; }
#endif

}  // namespace

void set_num_threads(int count) {
  if (count < 1) fail("set_num_threads", "got ", count, "; use 1 or more");
  chosen_threads = count;
}

int get_num_threads() {
  if (chosen_threads.load(std::memory_order_relaxed) == 0) chosen_threads = default_threads();
  return chosen_threads.load(std::memory_order_relaxed);
}

void share_among_threads(int64_t count, [[maybe_unused]] double cycles,
                         [[maybe_unused]] int64_t step, const void* work, SharedWork call) {
#ifdef _OPENMP
  static const int cpus = omp_get_num_procs();
  const int threads = std::min(get_num_threads(), cpus);
  const int64_t steps = (count + step - 1) / step;
  if (threads == 1 || steps == 1) return call(work, 0, count);
  const Clock::time_point start = Clock::now();
  if (account.is_resting(start)) return call(work, 0, count);

  // The team keeps its size, since resizing one is slow; threads beyond `shares` have no work.
  const auto worthwhile = std::min(steps, static_cast<int64_t>(2 * cycles / cycles_worth_sharing));
  Clock::duration time_alone{};
#pragma omp parallel num_threads(threads)
  {
    const int64_t shares = std::min<int64_t>(omp_get_num_threads(), worthwhile);
    const int64_t mine = omp_get_thread_num();
    const Clock::time_point began = mine == 0 ? Clock::now() : start;
    if (mine < shares) {
      call(work, steps * mine / shares * step, std::min(count, steps * (mine + 1) / shares * step));
    }
    if (mine == 0) time_alone = (Clock::now() - began) * shares;
  }
  const Clock::time_point end = Clock::now();
  account.settle(time_alone - (end - start), end);
#else
  call(work, 0, count);
#endif
}

}  // namespace tapegrad
