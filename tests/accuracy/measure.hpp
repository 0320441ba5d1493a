// The error in ULPs, and its largest value over a seeded sample of inputs.
#pragma once

#include <cstdint>
#include <vector>

#include "subject.hpp"

namespace accuracy {

inline constexpr double value_bound = 4;
inline constexpr double slope_bound = 8;

// The largest error so far, and where it was.
struct Worst {
  double error = 0;
  double x = 0;

  void note(double new_error, double new_x) {
    if (new_error > error) *this = {new_error, new_x};
  }
};

struct Errors {
  Worst value;
  Worst slope;

  void note(const Errors& other) {
    value.note(other.value.error, other.value.x);
    slope.note(other.slope.error, other.slope.x);
  }
};

// Where a slope crosses zero it is a difference of terms near 1/4, and its error is measured in
// ULPs of at least that. Returns 1/4 there, and 0 elsewhere.
double slope_floor(const Case& which, double x);

// |got - truth| in ULPs of max(|truth|, floor). Below the smallest normal number, an error up to
// that number is no error.
double ulp_error(double got, Quad truth, double floor, DType dtype);

// Inputs of one dtype, and the truth at each. They lie near 0, in the tails, at every magnitude,
// and on each side of every kink.
struct Sample {
  Sample(const Case& unrounded, DType type, int count, std::uint64_t seed);

  // The library's errors, on the instruction set in use.
  [[nodiscard]] Errors errors(bool create_graph = false) const;

  Case which;
  DType dtype;
  std::vector<double> xs;
  std::vector<Jet<Quad>> truths;
};

}  // namespace accuracy
