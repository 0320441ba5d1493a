// What threads may share, and that their number changes no result.
#include <tapegrad/tapegrad.hpp>

#include <cstdint>
#include <future>
#include <thread>
#include <vector>

#include "support/catch.hpp"
#include "support/training.hpp"

namespace tg = tapegrad;
using Values = std::vector<double>;

namespace {

Values trained_from(int seed, int rows, int width) {
  tg::manual_seed(seed);
  Training training(rows, width);
  for (int step = 0; step < 5; ++step) training.step();
  return training.weights();
}

// Runs work(0), ..., work(3) at once.
template <class Work>
std::vector<Values> on_four_threads(const Work& work) {
  std::vector<std::future<Values>> running;
  running.reserve(4);
  for (int i = 0; i < 4; ++i) running.push_back(std::async(std::launch::async, work, i));
  std::vector<Values> results;
  results.reserve(4);
  for (auto& result : running) results.push_back(result.get());
  return results;
}

}  // namespace

TEST_CASE("a seed gives the same bits at any thread count") {
  const auto results = [](int threads) {
    tg::set_num_threads(threads);
    Values all = trained_from(0, 301, 203);
    const tg::Tensor x = tg::randn({1001, 333});
    for (const tg::Tensor& part :
         {x.sum().reshape({1}), x.sum(0), x.mean(1), tg::nn::functional::softmax(x, 0).max(0),
          tg::matmul(x, x.sum(0)), tg::matmul(x.sum(1), x)}) {
      for (const double value : part.to_vector()) all.push_back(value);
    }
    return all;
  };
  const int before = tg::get_num_threads();
  const Values alone = results(1);
  CHECK(results(2) == alone);
  CHECK(results(5) == alone);
  tg::set_num_threads(before);
}

TEST_CASE("shares cover each item once, and begin at multiples of the step") {
  const int count = GENERATE(1, 2, 3, 7, 64);
  const int items = GENERATE(0, 1, 15, 16, 100, 1001);
  std::int64_t covered = 0;
  for (int index = 0; index < count; ++index) {
    tg::Share{index, count}.of(items, 16, [&](std::int64_t begin, std::int64_t end) {
      CHECK(begin == covered);
      CHECK(begin % 16 == 0);
      CHECK(end > begin);
      covered = end;
    });
  }
  CHECK(covered == items);
}

// The second thread's half of the short view is where the first thread starts on the long one.
TEST_CASE("parameters that overlap are stepped in their order, at any thread count") {
  const auto stepped = [](int threads) {
    tg::set_num_threads(threads);
    const tg::Tensor memory = tg::zeros({300'000});
    const tg::Tensors views{memory.slice(0, 0, 128).requires_grad_(),
                            memory.slice(0, 64, 300'000).requires_grad_()};
    tg::optim::SGD optimizer(views, {.lr = 1, .weight_decay = 0.01});
    views[0].set_grad(tg::ones_like(views[0]));
    views[1].set_grad(-tg::ones_like(views[1]));
    for (int step = 0; step < 400; ++step) optimizer.step();
    return memory.slice(0, 0, 256).to_vector();
  };
  const int before = tg::get_num_threads();
  const Values alone = stepped(1);
  CHECK(std::async(std::launch::async, stepped, 2).get() == alone);
  tg::set_num_threads(before);
}

TEST_CASE("separate models train on separate threads as they would alone") {
  const auto results = on_four_threads([](int seed) { return trained_from(seed, 64, 96); });
  for (int seed = 0; seed < 4; ++seed) CHECK(results[seed] == trained_from(seed, 64, 96));
}

TEST_CASE("many threads run one model, and take gradients of their own inputs through it") {
  const Training shared(16, 32);
  shared.model.eval();
  const auto run = [&](int thread) {
    tg::Tensor result;
    for (int repeat = 0; repeat < 200; ++repeat) {
      if (thread % 2 == 0) {
        const tg::NoGrad no_grad;
        result = shared.model(shared.x.slice(0, 0, 8));
      } else {
        const tg::Tensor input = shared.x.detach().requires_grad_();
        result = tg::grad(shared.model(input).sum(), {input})[0];
      }
    }
    return result.to_vector();
  };
  const auto results = on_four_threads(run);
  for (int thread = 0; thread < 4; ++thread) CHECK(results[thread] == run(thread));
}

TEST_CASE("NoGrad and unseeded random numbers belong to one thread") {
  const tg::NoGrad no_grad;
  CHECK(std::async(std::launch::async, tg::is_grad_enabled).get());
  const auto draws = on_four_threads([](int) { return tg::rand({4}).to_vector(); });
  CHECK(draws[0] != draws[1]);
  CHECK(draws[2] != draws[3]);
}

TEST_CASE("a graph outlives the thread that made it") {
  const tg::Tensor x = tg::ones({100}).requires_grad_();
  tg::Tensor y;
  std::thread([&] {
    thread_local tg::Tensor last_to_go;  // destroyed after the thread's pool has closed
    last_to_go = x + 1;
    y = (last_to_go * (x + 1)).sum();
  }).join();
  y.backward();
  CHECK(x.grad().at({99}) == 4);
}
