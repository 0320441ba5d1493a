// Notices when the cores are not this program's alone.
//
// When other programs hold the cores, or a container's quota runs out, a region waits milliseconds
// for a thread that is not running, and the threads that spin meanwhile take time from everyone.
#pragma once

#include <algorithm>

namespace tapegrad {

// Stalls run up a debt, which time without them pays off. When the debt grows too large, sharing
// pauses, and for longer if that happens again as soon as it resumes. No one stall is enough,
// however long: it may be a new thread, or a breakpoint. Times are in seconds.
class Crowding {
 public:
  [[nodiscard]] bool holds(double now) const { return now < pause_ends_; }

  // Reports that shared work took `seconds`, where one thread with a core of its own would have
  // taken `alone`. Returns whether that was a stall.
  bool record(double seconds, double alone, double now) {
    if (seconds < 0.85 * alone + shortest_stall) return false;
    const double calm = now - seconds - last_stall_;
    last_stall_ = now;
    debt_ = std::max(debt_ - repayment * calm, 0.0) + std::min(seconds, largest_charge);
    if (debt_ < largest_debt) return true;

    const bool again = now - seconds < pause_ends_ + soon;
    pause_ = again ? std::min(4 * pause_, longest_pause) : shortest_pause;
    pause_ends_ = now + pause_;
    debt_ = 0;
    return true;
  }

 private:
  static constexpr double shortest_stall = 1e-3;
  static constexpr double largest_charge = 10e-3;
  static constexpr double largest_debt = 12e-3;
  static constexpr double repayment = 0.04;  // for each second without a stall
  static constexpr double soon = 0.5;
  static constexpr double shortest_pause = 0.125;
  static constexpr double longest_pause = 2;

  double debt_ = 0;
  double last_stall_ = 0;
  double pause_ = shortest_pause;
  double pause_ends_ = 0;
};

}  // namespace tapegrad
