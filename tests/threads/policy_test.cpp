// The two rules that decide when work is shared, on a made-up clock.
#include <tapegrad/tensor/crowding.hpp>
#include <tapegrad/tensor/sharing_policy.hpp>

#include "support/catch.hpp"

namespace tg = tapegrad;

namespace {

// Runs calls for five seconds, and returns their mean time.
double mean_time(tg::SharingPolicy& policy, double& now, double shared, double alone) {
  const double start = now;
  int calls = 0;
  for (; now < start + 5; ++calls) {
    const double seconds = policy.shares() ? shared : alone;
    now += seconds;
    policy.record(1e5, seconds, now);
  }
  return (now - start) / calls;
}

}  // namespace

TEST_CASE("the policy keeps the quicker way, and follows a change") {
  tg::SharingPolicy policy;
  double now = 100;
  CHECK(mean_time(policy, now, 15e-6, 30e-6) < 1.03 * 15e-6);
  CHECK(mean_time(policy, now, 60e-6, 30e-6) < 1.03 * 30e-6);
  CHECK(mean_time(policy, now, 15e-6, 30e-6) < 1.03 * 15e-6);
}

TEST_CASE("on crowded cores, little time goes on finding that out again") {
  constexpr double alone = 20e-6;
  constexpr double stall = 4e-3;
  tg::Crowding crowding;
  double stalled = 0;
  for (double now = 100; now < 110;) {
    if (crowding.holds(now)) {
      now += alone;
    } else {
      now += stall;
      stalled += stall;
      REQUIRE(crowding.record(stall, alone, now));
    }
  }
  CHECK(stalled < 0.2);
  CHECK_FALSE(crowding.holds(113));
}

TEST_CASE("a stall that stands alone causes no pause, however long, and a long op is no stall") {
  tg::Crowding crowding;
  double now = 100;
  for (const double stall : {8e-3, 600.0, 3e-3, 30e-3}) {
    now += 0.2 + stall;
    CHECK(crowding.record(stall, 20e-6, now));
    CHECK_FALSE(crowding.holds(now));
  }
  CHECK_FALSE(crowding.record(3, 5, now + 3));
}
