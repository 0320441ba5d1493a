// A progress bar on standard error, if that is a terminal.
#pragma once

#include <tapegrad/tools/model/training.hpp>

#include <chrono>

namespace tapegrad::command {

/// Whether a person is likely to be watching standard error.
bool stderr_is_terminal();

/// Redraws one line in a terminal, and erases it at the end. A log gets a plain line now and then.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// Shows `progress`, unless it has only just shown some.
  void show(const tools::Progress& progress);

 private:
  bool in_terminal_ = stderr_is_terminal();
  std::chrono::steady_clock::time_point next_{};
};

}  // namespace tapegrad::command
