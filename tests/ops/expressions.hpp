// Measures the checker itself on seeded random expressions, each as it is and with one rule broken.
#pragma once

#include <iosfwd>

/// How many checks ended in each verdict.
struct Tally {
  int pass = 0;
  int fail = 0;
  int inconclusive = 0;

  [[nodiscard]] int total() const { return pass + fail + inconclusive; }
};

struct Trial {
  Tally right;
  Tally broken;  ///< only where the break changed the gradient by 1e-4 of its largest entry
};

/// Checks `count` expressions, and describes each false alarm and each miss on `log`.
Trial try_expressions(int count, unsigned first_seed, std::ostream& log);
