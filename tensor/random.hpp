// Seeded random numbers. A seed gives the same numbers on every machine and at any thread count.
#pragma once

#include <tapegrad/tensor/array.hpp>

#include <cstdint>

namespace tapegrad {

/// Where one thread stands in its sequence of random numbers.
struct RandomState {
  std::uint64_t seed = 0;
  std::uint64_t stream = 0;    // tells apart threads that did not seed themselves
  std::uint64_t position = 0;  // how much has been drawn
  friend bool operator==(const RandomState&, const RandomState&) = default;
};

/// Restarts this thread's random numbers. Threads that have not drawn yet get streams of this seed.
void manual_seed(std::uint64_t seed);

/// This thread's random state, to save.
[[nodiscard]] RandomState random_state();

/// Makes this thread draw again what it drew after `saved` was taken.
void set_random_state(const RandomState& saved);

// Each of these overwrites a contiguous array.
void draw_uniform(const Array& out, double low, double high);
void draw_normal(const Array& out, double mean, double deviation);
void draw_bernoulli(const Array& out, double probability, double value);  // `value` or else 0
void draw_integers(const Array& out, int64_t low, int64_t high);
void draw_permutation(const Array& out);

}  // namespace tapegrad
