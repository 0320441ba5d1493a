// Guesses what the mistake is from the pattern of wrong entries.
#pragma once

#include <tapegrad/autograd/gradcheck/rule.hpp>
#include <tapegrad/autograd/gradcheck/slope.hpp>

namespace tapegrad::checker {

/// One entry of the Jacobian, as the rule and the forward each have it.
struct Comparison {
  std::size_t output;
  std::size_t input;
  double claim;
  Slope slope;
};

/// The likely mistake behind wrong entries of one input, or "" if they show no known pattern.
std::string diagnose(const Problem& problem, Rule& rule, const std::vector<Comparison>& wrong);

}  // namespace tapegrad::checker
