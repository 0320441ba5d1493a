// What the tape does on this thread, and the guards that change it until their scope ends.
#pragma once

#include <utility>

namespace tapegrad {

struct Modes {
  bool recording = true;
  bool detecting_anomalies = false;
  bool inside_recorded_rule = false;  // backward is running a rule under create_graph
};
inline constinit thread_local Modes modes;

// Sets one of the modes, and puts it back at the end of the scope.
class ModeGuard {
 public:
  [[nodiscard]] ModeGuard(bool Modes::*mode, bool value)
      : mode_(mode), before_(std::exchange(modes.*mode, value)) {}
  ModeGuard(const ModeGuard&) = delete;
  ModeGuard& operator=(const ModeGuard&) = delete;
  ~ModeGuard() { modes.*mode_ = before_; }

 private:
  bool Modes::*mode_;
  bool before_;
};

/// Whether ops on this thread are being recorded.
[[nodiscard]] inline bool is_grad_enabled() { return modes.recording; }

/// While one lives, this thread records nothing: `tg::NoGrad no_grad;`.
struct NoGrad : ModeGuard {
  [[nodiscard]] NoGrad() : ModeGuard(&Modes::recording, false) {}
};

/// While one lives, this thread records, even inside a NoGrad.
struct EnableGrad : ModeGuard {
  [[nodiscard]] EnableGrad() : ModeGuard(&Modes::recording, true) {}
};

/// While one lives, the first op whose value or gradient is not finite throws, with its inputs.
struct DetectAnomaly : ModeGuard {
  [[nodiscard]] DetectAnomaly() : ModeGuard(&Modes::detecting_anomalies, true) {}
};

}  // namespace tapegrad
