// A progress bar on standard error, if that is a terminal.
#include <tapegrad/tools/command/progress_bar.hpp>
#include <tapegrad/tools/table/number.hpp>

#include <cmath>
#include <iostream>

#include <unistd.h>

namespace tapegrad::command {
namespace {

using namespace std::chrono_literals;

constexpr const char* erase_line = "\r\x1b[K";
constexpr std::size_t bar_width = 24;

}  // namespace

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

ProgressBar::~ProgressBar() {
  if (in_terminal_) std::cerr << erase_line;
}

void ProgressBar::show(const tools::Progress& progress) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + (in_terminal_ ? 100ms : 5000ms);

  std::string text = "epoch " + std::to_string(progress.epoch);
  if (progress.share_of_epoch < 1) {
    text += " (" + std::to_string(std::lround(100 * progress.share_of_epoch)) + "%)";
  }
  if (std::isfinite(progress.validation_loss)) {
    text += ", best loss " + tools::spell_number(progress.validation_loss, 4);
  }
  if (!in_terminal_) {
    std::cerr << text + '\n';
    return;
  }
  std::string bar(std::lround(bar_width * progress.share_of_run), '#');
  bar.resize(bar_width, '.');
  std::cerr << erase_line + ('[' + bar + "] " + text);
}

}  // namespace tapegrad::command
