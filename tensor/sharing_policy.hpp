// Decides, by trying both, whether work is quicker on many threads or on one.
//
// No fixed threshold is right. Moving data between two cores costs several times more when they
// share no cache, and a virtual machine's cores move. The choice never changes a result.
#pragma once

#include <algorithm>
#include <array>

namespace tapegrad {

// Work is timed in rounds. The quicker way is kept, and the other is tried again now and then: less
// often each time that it loses. Times are in seconds.
class SharingPolicy {
 public:
  [[nodiscard]] bool shares() const { return shares_; }

  // Reports that `cycles` of work took `seconds` the way that `shares()` said.
  void record(double cycles, double seconds, double now) {
    if (calls_++ == 0) return;  // threads wake, and caches fill
    cycles_ += cycles;
    seconds_ += seconds;
    if (calls_ > calls_in_round && seconds_ > shortest_round) end_round(now);
  }

 private:
  static constexpr int calls_in_round = 16;
  static constexpr double shortest_round = 0.5e-3;
  static constexpr double least_patience = 2;
  static constexpr double most_patience = 128;

  void end_round(double now) {
    seconds_per_cycle_[shares_] = seconds_ / cycles_;
    const bool lost = seconds_per_cycle_[shares_] > seconds_per_cycle_[!shares_];
    double& patience = patience_[shares_];
    if (lost) next_retry_ = now + std::min(patience * seconds_, 1.0);
    patience = std::clamp(patience * (lost ? 4 : 0.9), least_patience, most_patience);
    if (lost || now >= next_retry_) shares_ = !shares_;
    calls_ = 0;
    cycles_ = seconds_ = 0;
  }

  bool shares_ = true;
  // For working alone, and for sharing: the cost when last measured, and for how many rounds' time
  // that way is left untried after it loses.
  std::array<double, 2> seconds_per_cycle_{1e-9, 0};
  std::array<double, 2> patience_{least_patience, least_patience};
  double next_retry_ = 0;
  int calls_ = 0;
  double cycles_ = 0;
  double seconds_ = 0;
};

}  // namespace tapegrad
