// Each thread's random state, and the draws that advance it.
#include <tapegrad/tensor/kernels/random.hpp>
#include <tapegrad/tensor/parallel.hpp>
#include <tapegrad/tensor/random.hpp>

#include <atomic>
#include <optional>

namespace tapegrad {
namespace {

constinit std::atomic<std::uint64_t> latest_seed{0};
constinit std::atomic<std::uint64_t> streams_given{0};
constinit thread_local std::optional<RandomState> this_threads_state;

RandomState& state() {
  if (!this_threads_state) this_threads_state = {.seed = latest_seed, .stream = streams_given++};
  return *this_threads_state;
}

void draw(kernels::Sampler sampler, const Array& out, double first, double second) {
  const int64_t block = kernels::random_block_bytes / size_of(out.dtype());
  const kernels::Draw job{out.mutable_data(), state(), first, second};
  parallel_for(out.numel(), 1.5, block,
               [&](int64_t begin, int64_t end) { sampler(job, begin, end); });
  state().position += static_cast<std::uint64_t>((out.numel() + block - 1) / block);
}

int64_t* draw_bits(const Array& out) {
  draw(kernels::samplers(int64).uniform, out, 0, 0);
  return out.mutable_data<int64_t>();
}

// Reads 64 random bits as a fraction, and takes that fraction of `count`.
std::uint64_t below(std::uint64_t count, int64_t bits) {
  return static_cast<std::uint64_t>(__uint128_t{count} * static_cast<std::uint64_t>(bits) >> 64);
}

}  // namespace

void manual_seed(std::uint64_t seed) {
  latest_seed = seed;
  std::uint64_t none = 0;
  streams_given.compare_exchange_strong(none, 1);  // stream 0 is for threads that seed themselves
  this_threads_state = RandomState{.seed = seed};
}

RandomState random_state() { return state(); }

void set_random_state(const RandomState& saved) { this_threads_state = saved; }

void draw_uniform(const Array& out, double low, double high) {
  require_floating("rand", out.dtype());
  draw(kernels::samplers(out.dtype()).uniform, out, low, high);
}

void draw_normal(const Array& out, double mean, double deviation) {
  require_floating("randn", out.dtype());
  draw(kernels::samplers(out.dtype()).normal, out, mean, deviation);
}

void draw_bernoulli(const Array& out, double probability, double value) {
  require_floating("bernoulli", out.dtype());
  draw(kernels::samplers(out.dtype()).bernoulli, out, probability, value);
}

void draw_integers(const Array& out, int64_t low, int64_t high) {
  const auto first = static_cast<std::uint64_t>(low);
  const std::uint64_t count = static_cast<std::uint64_t>(high) - first;
  int64_t* values = draw_bits(out);
  for (int64_t i = 0; i < out.numel(); ++i) {
    values[i] = static_cast<int64_t>(first + below(count, values[i]));
  }
}

// Fisher and Yates: each number in turn takes a random place among those before it.
void draw_permutation(const Array& out) {
  int64_t* values = draw_bits(out);
  for (int64_t i = 0; i < out.numel(); ++i) {
    const std::uint64_t place = below(static_cast<std::uint64_t>(i) + 1, values[i]);
    values[i] = values[place];
    values[place] = i;
  }
}

}  // namespace tapegrad
