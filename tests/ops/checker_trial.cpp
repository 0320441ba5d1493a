// checker_trial [COUNT [FIRST_SEED]]: the checker's error rates on random expressions.
#include <iostream>
#include <string>

#include "expressions.hpp"

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::stoi(argv[1]) : 10000;
  const auto [right, broken] =
      try_expressions(count, argc > 2 ? std::stoul(argv[2]) : 0, std::cerr);
  std::cout << right.total() << " right gradients: " << right.fail << " false alarms, "
            << right.inconclusive << " inconclusive\n"
            << broken.total() << " broken gradients: " << broken.pass << " passed, "
            << broken.inconclusive << " inconclusive\n";
  const bool on_target = right.fail * 10000 <= count && right.inconclusive * 50 <= count &&
                         broken.pass * 1000 <= broken.total();
  return on_target ? 0 : 1;
}
