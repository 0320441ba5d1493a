// Notices when the cores are not this program's alone.
//
// When other programs hold the cores, or a container's quota runs out, a region waits milliseconds
// for a thread that is not running, and the threads that spin meanwhile take time from everyone.
#pragma once

#include <algorithm>

namespace tapegrad {

// After a stall nothing is shared for a while. One stall may be chance, so the first pause is
// short. If the next follows as soon as sharing resumes, the pause grows. Times are in seconds.
class Crowding {
 public:
  [[nodiscard]] bool holds(double now) const { return now < pause_ends_; }

  // Reports that shared work took `seconds`, where one thread with a core of its own would have
  // taken `alone`. Returns whether that was a stall.
  bool record(double seconds, double alone, double now) {
    if (seconds < 0.85 * alone + shortest_stall) return false;
    const bool again = now < pause_ends_ + 20 * seconds;
    pause_ = again ? std::min(8 * pause_, std::max(longest_pause, 16 * seconds)) : 0;
    pause_ = std::max(pause_, 4 * seconds);
    pause_ends_ = now + pause_;
    return true;
  }

 private:
  static constexpr double shortest_stall = 1e-3;
  static constexpr double longest_pause = 2;

  double pause_ = 0;
  double pause_ends_ = 0;
};

}  // namespace tapegrad
