// A quick sample of the trial that checker_trial runs in full.
#include "expressions.hpp"

#include <sstream>

#include "support/catch.hpp"

TEST_CASE("the checker neither cries wolf nor misses on random expressions") {
  std::ostringstream log;
  const auto [right, broken] = try_expressions(300, 0, log);
  INFO(log.str());
  CHECK(right.fail == 0);
  CHECK(right.inconclusive <= 6);
  CHECK(broken.total() > 150);
  CHECK(broken.pass == 0);
}
