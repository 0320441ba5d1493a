// Memory, seen through a replaced operator new that counts its calls and can be made to fail.
#include <tapegrad/tapegrad.hpp>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <future>
#include <new>

#include <malloc.h>

#include "support/catch.hpp"
#include "support/training.hpp"

namespace tg = tapegrad;

namespace {

std::atomic<std::int64_t> calls{0};
std::atomic<std::int64_t> live_bytes{0};
std::atomic<std::int64_t> failing_call{-2};  // this call fails, and so does the retry after it

// A new thread starts with an empty pool, and frees it when it ends.
template <class Work>
auto on_new_thread(const Work& work) {
  return std::async(std::launch::async, work).get();
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  const std::int64_t call = calls++;
  if (call == failing_call || call == failing_call + 1) return nullptr;
  void* block = std::malloc(bytes);
  live_bytes += static_cast<std::int64_t>(malloc_usable_size(block));
  return block;
}

void* operator new(std::size_t bytes) {
  if (void* block = operator new(bytes, std::nothrow)) return block;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  live_bytes -= static_cast<std::int64_t>(malloc_usable_size(block));
  std::free(block);
}

void operator delete(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

// The pool keeps nothing under a sanitizer.
#if !defined(__SANITIZE_ADDRESS__) && !__has_feature(address_sanitizer)
TEST_CASE("a warm training step calls no allocator") {
  const auto [rows, width] = GENERATE(std::pair{4, 8}, std::pair{200, 150});
  Training training(rows, width);
  for (int step = 0; step < 2; ++step) training.step();
  const std::int64_t before = calls;
  for (int step = 0; step < 200; ++step) training.step();
  const std::int64_t after = calls;
  CHECK(after == before);
}
#endif

TEST_CASE("cached memory is capped, and freed with its thread") {
  const std::int64_t before = live_bytes;
  const std::int64_t most_held = on_new_thread([&] {
    std::int64_t most = 0;
    for (std::int64_t size = 1'000'000; size < 90'000'000; size += size / 7) {
      static_cast<void>(tg::empty({size}));
      most = std::max(most, live_bytes - before);
    }
    return most;
  });
  const std::int64_t after = live_bytes;
  CHECK(most_held < static_cast<std::int64_t>(tg::pool::capacity) + 1'000'000);
  CHECK(after == before);
}

TEST_CASE("an allocation that fails at any point of a step leaks nothing and changes no weight") {
  bool failed = true;
  int point = 0;
  for (; failed; ++point) {
    bool is_unharmed = false;
    const std::int64_t before = live_bytes;
    on_new_thread([&] {
      tg::manual_seed(0);
      Training training(5, 7);
      const std::vector<double> weights = on_new_thread([&] { return training.weights(); });
      failing_call = calls + point;
      try {
        training.step();
        failed = false;
      } catch (const std::exception&) {
        failed = true;
      }
      failing_call = -2;
      is_unharmed = !failed || training.weights() == weights;
      const double first_loss = training.step();
      for (int step = 0; step < 60; ++step) training.step();
      is_unharmed = is_unharmed && training.step() < first_loss;
    });
    const std::int64_t after = live_bytes;
    CAPTURE(point);
    REQUIRE(is_unharmed);
    REQUIRE(after == before);
  }
  CHECK(point > 40);
}
