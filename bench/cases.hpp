// Chooses cases by name, times them, and prints one line for each: "name figure".
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

using Microseconds = std::chrono::duration<double, std::micro>;

/// The time that `count` calls of `work` take.
template <class Work>
Microseconds time_calls(const Work& work, std::int64_t count) {
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t i = 0; i < count; ++i) work();
  return std::chrono::steady_clock::now() - start;
}

inline void print_figure(const std::string& name, double figure) {
  std::printf("%s %.4f\n", name.c_str(), figure);
  std::fflush(stdout);
}

/// Prints the microseconds for one call: the best of four windows, each at least `window` long.
template <class Work>
void time_case(const std::string& name, const Work& work, Microseconds window = Microseconds(3e3)) {
  work();
  std::int64_t count = 1;
  Microseconds best = time_calls(work, count);
  while (best < window) best = time_calls(work, count *= 2);
  for (int i = 0; i < 3; ++i) best = std::min(best, time_calls(work, count));
  print_figure(name, best.count() / static_cast<double>(count));
}

/// The cases asked for on the command line.
class Filter {
 public:
  explicit Filter(std::vector<std::string> parts) : parts_(std::move(parts)) {}

  /// Whether `name` contains one of the parts. With no parts, every case is wanted.
  bool wants(const std::string& name) const {
    const auto found = [&](const std::string& part) {
      return name.find(part) != std::string::npos;
    };
    return parts_.empty() || std::any_of(parts_.begin(), parts_.end(), found);
  }

  /// Whether `name` was given in full, as a case that needs a process to itself must be.
  bool names(const std::string& name) const {
    return std::find(parts_.begin(), parts_.end(), name) != parts_.end();
  }

 private:
  std::vector<std::string> parts_;
};

/// Training steps and inference, for each line of the file `workloads`.
void time_training(const Filter& filter, const std::string& workloads);
/// The tape, each activation, and every other op that users call.
void time_ops(const Filter& filter);
/// Peak resident memory in megabytes.
void measure_memory(const Filter& filter);
