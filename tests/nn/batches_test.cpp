// Shuffled mini-batches.
#include <tapegrad/tapegrad.hpp>

#include <algorithm>
#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;
using tg::nn::Batches;

namespace {

// The rows of one epoch. Each target is its input, negated.
std::vector<double> epoch_of(Batches& batches) {
  std::vector<double> rows;
  for (const auto& [x, y] : batches) {
    CHECK(x.to_vector() == (-y).to_vector());
    for (const double row : x.to_vector()) rows.push_back(row);
  }
  return rows;
}

}  // namespace

TEST_CASE("each epoch has every row once, in a new order that the seed decides") {
  const tg::Tensor x = tg::arange(23, tg::float32);
  Batches batches(x.reshape({23, 1}), -x, 5);
  CHECK(batches.size() == 5);
  tg::manual_seed(1);
  const std::vector<double> first = epoch_of(batches);
  CHECK(std::ranges::is_permutation(first, x.to_vector()));
  CHECK(epoch_of(batches) != first);
  static_cast<void>(batches.begin());  // a loop that was left early
  tg::manual_seed(1);
  CHECK(epoch_of(batches) == first);
}

TEST_CASE("batches can keep their order and drop a short end") {
  const tg::Tensor x = tg::arange(5, tg::float32);
  Batches batches(x, -x, 2, {.shuffle = false, .drop_last = true});
  CHECK(epoch_of(batches) == std::vector<double>{0, 1, 2, 3});
  Batches none(tg::zeros({0}), tg::zeros({0}), 2);
  CHECK(epoch_of(none).empty());
}

TEST_CASE("batches refuse bad sizes and bad state") {
  const tg::Tensor x = tg::ones({4});
  CHECK_THROWS_WITH(Batches(x, tg::ones({3}), 2), ContainsSubstring("as many rows"));
  CHECK_THROWS_WITH(Batches(x, x, 0), ContainsSubstring("positive"));

  Batches batches(x, x, 2);
  static_cast<void>(batches.begin());
  tg::StateDict state = batches.state_dict();
  CHECK_THROWS_WITH(Batches(x, x, 1).load_state_dict(state), ContainsSubstring("cannot resume"));
  state.tensors["order"] = tg::tensor({0, 1, 1, 3}, tg::int64);
  CHECK_THROWS_WITH(batches.load_state_dict(state), ContainsSubstring("each row once"));
}
