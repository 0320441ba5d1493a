// How many threads to use, and the one OpenMP region.
#include <tapegrad/tensor/crowding.hpp>
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tensor/parallel.hpp>
#include <tapegrad/tensor/sharing_policy.hpp>

#include <algorithm>
#include <atomic>
#include <ctime>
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

// Less work than this does not repay waking threads. It is shared only on the heels of larger work,
// whose results lie divided among their caches.
constexpr double cycles_worth_waking = 12000;
constexpr double moment = 20e-6;  // in seconds

// Small work can lose by sharing where larger work gains, so each has a policy. The largest always
// gains, unless the cores are crowded.
constexpr double small_work = 2e5;
constexpr double largest_work = 2e7;
constinit thread_local SharingPolicy policy_for_small;
constinit thread_local SharingPolicy policy_for_large;
constinit thread_local Crowding crowding;
constinit thread_local double last_finished = 0;
constinit thread_local bool last_was_shared = false;

// The time for which this thread has had a core.
double cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// Returns the seconds that one thread would have taken, or 0 for work too small to be worth timing.
// The team keeps its size, since resizing one is slow: threads that are not needed stay idle.
double run_region(int threads, double cycles, const void* work, SharedWork call) {
  const auto most_shares = static_cast<int64_t>(2 * std::max(cycles / cycles_worth_waking, 1.0));
  const bool is_timed = cycles >= small_work;
  double alone = 0;
#pragma omp parallel num_threads(threads) firstprivate(most_shares, is_timed, work, call)
  {
    const Share share{omp_get_thread_num(), std::min<int64_t>(omp_get_num_threads(), most_shares)};
    const bool times = is_timed && share.index == 0;
    const double start = times ? cpu_seconds() : 0;
    if (share.index < share.count) call(work, share);
    if (times) alone = (cpu_seconds() - start) * static_cast<double>(share.count);
  }
  return alone;
}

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

void share_among_threads([[maybe_unused]] double cycles, const void* work, SharedWork call) {
#ifdef _OPENMP
  static const int cpus = omp_get_num_procs();
  const int threads = std::min(get_num_threads(), cpus);
  if (threads == 1) return call(work, {});
  if (cycles < cycles_worth_waking) {
    last_was_shared = last_was_shared && omp_get_wtime() < last_finished + moment;
    if (!last_was_shared) return call(work, {});
    run_region(threads, cycles, work, call);
    return;
  }

  const double start = omp_get_wtime();
  last_was_shared = false;
  if (crowding.holds(start)) return call(work, {});

  SharingPolicy& policy = cycles < small_work ? policy_for_small : policy_for_large;
  const bool shares = cycles > largest_work || policy.shares();
  double alone = 0;
  if (shares) {
    alone = run_region(threads, cycles, work, call);
  } else {
    call(work, {});
  }
  // The short gap since the last call counts too: the ops in it had to fetch what threads wrote.
  const double gap = std::min(start - last_finished, moment);
  last_finished = omp_get_wtime();
  const double seconds = last_finished - start;
  if (shares && crowding.record(seconds, alone, last_finished)) return;
  last_was_shared = shares;
  if (cycles <= largest_work) policy.record(cycles, seconds + gap, last_finished);
#else
  call(work, {});
#endif
}

}  // namespace tapegrad
