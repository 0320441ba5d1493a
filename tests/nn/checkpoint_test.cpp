// Saving and loading models, optimisers and whole runs.
#include <tapegrad/tapegrad.hpp>

#include <vector>

#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/source_dir.hpp"

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace optim = tg::optim;

namespace {

std::vector<double> values_of(const tg::Stateful& object) {
  std::vector<double> values;
  for (const auto& [name, tensor] : object.state_dict().tensors) {
    for (const double value : tensor.to_vector()) values.push_back(value);
  }
  return values;
}

optim::Optimizer make_optimizer(int kind, const tg::Tensors& p) {
  if (kind == 0) return optim::SGD(p, {.lr = 0.1, .momentum = 0.9, .dampening = 0.5});
  if (kind == 1) return optim::Adam(p, {.lr = 0.1});
  if (kind == 2) return optim::AdamW(p, {.lr = 0.1, .amsgrad = true});
  return optim::RMSprop(p, {.momentum = 0.5, .centered = true});
}

// A run that depends on every kind of state.
struct Run {
  explicit Run(int kind) : optimizer(make_optimizer(kind, model.parameters())) {}

  // Trains to the end of the third epoch, or for `steps` batches if that comes first.
  void train(int steps = -1) {
    for (; checkpoint.epoch < 3; ++checkpoint.epoch) {
      if (steps == 0) return;
      for (const auto& [x, y] : batches) {
        optimizer.zero_grad();
        nn::functional::mse_loss(model(x), y).backward();
        optimizer.step();
        schedule.step();
        if (--steps == 0) return;
      }
    }
  }

  nn::Sequential model{nn::Linear(2, 9), nn::RReLU(), nn::Dropout(0.2), nn::Linear(9, 1)};
  optim::Optimizer optimizer;
  optim::CosineAnnealingLR schedule{optimizer, 20};
  nn::Batches batches{tg::linspace(-1, 1, 22).reshape({11, 2}), tg::ones({11, 1}), 4};
  tg::Checkpoint checkpoint{
      {"model", model}, {"optimizer", optimizer}, {"schedule", schedule}, {"batches", batches}};
};

}  // namespace

TEST_CASE("stopping at any batch and resuming gives the same bits as not stopping") {
  const int kind = GENERATE(0, 1, 2, 3);
  const int stop = GENERATE(0, 1, 3, 5, 9);
  const Scratch scratch;
  tg::manual_seed(1);
  Run whole(kind);
  whole.train();
  const std::vector<double> expected = values_of(whole.checkpoint);

  tg::manual_seed(1);
  Run stopped(kind);
  stopped.train(stop);
  tg::save(stopped.checkpoint, scratch.path());

  tg::manual_seed(2);
  Run resumed(kind);
  tg::load(resumed.checkpoint, scratch.path());
  resumed.train();
  CHECK(values_of(resumed.checkpoint) == expected);
}

TEST_CASE("10 Adam steps equal 5, save, load and 5") {
  const Scratch scratch;
  const auto five_steps = [](const nn::Module& model, optim::Optimizer& optimizer) {
    for (int step = 0; step < 5; ++step) {
      optimizer.zero_grad();
      nn::functional::mse_loss(model(tg::ones({1, 3})), tg::ones({1, 2})).backward();
      optimizer.step();
    }
  };
  const nn::Linear first(3, 2);
  const nn::Linear second(3, 2);
  optim::Adam first_adam(first.parameters(), {.lr = 0.1, .betas = {0.8, 0.9}});
  optim::Adam second_adam(second.parameters());
  five_steps(first, first_adam);
  tg::save(first, scratch.path("model"));
  tg::save(first_adam, scratch.path("adam"));
  five_steps(first, first_adam);

  five_steps(second, second_adam);
  tg::load(second, scratch.path("model"));
  tg::load(second_adam, scratch.path("adam"));
  five_steps(second, second_adam);
  CHECK(values_of(second) == values_of(first));

  optim::AdamW other(first.parameters());
  CHECK_THROWS_WITH(tg::load(other, scratch.path("adam")), ContainsSubstring("saved from Adam"));
  CHECK_THROWS_WITH(tg::load(other, scratch.path("model")), ContainsSubstring("not an optimiser"));
}

TEST_CASE("a load that fails changes no part of the run") {
  const Scratch scratch;
  Run saved(1);
  saved.train(2);
  tg::StateDict state = saved.checkpoint.state_dict();
  const char* complaint = "";
  SECTION("a missing key") {
    state.tensors.erase("model.3.weight");
    complaint = "'3.weight' is missing";
  }
  SECTION("an extra key") {
    state.tensors["model.4.weight"] = tg::ones({1});
    complaint = "'4.weight' is unexpected";
  }
  SECTION("an extra part") {
    state.tensors["critic.weight"] = tg::ones({1});
    complaint = "'critic.weight' is unexpected";
  }
  SECTION("a wrong shape") {
    state.tensors["optimizer.state.2.exp_avg"] = tg::ones({9, 1});
    complaint = "is [9, 1] but should be [1, 9]";
  }
  SECTION("integers for weights") {
    state.tensors["model.3.bias"] = tg::arange(1);
    complaint = "is int64 but should be float32";
  }
  SECTION("an absurd option") {
    state.tensors["optimizer.options.beta2"] = tg::tensor(7);
    complaint = "betas";
  }
  SECTION("an absurd count") {
    state.tensors["schedule.step"] = tg::tensor(-1, tg::int64);
    complaint = "'step' cannot be -1";
  }
  tg::save(state, scratch.path());
  Run run(1);
  const std::vector<double> before = values_of(run.checkpoint);
  CHECK_THROWS_WITH(tg::load(run.checkpoint, scratch.path()),
                    ContainsSubstring(complaint) && ContainsSubstring(scratch.path()));
  CHECK(values_of(run.checkpoint) == before);
}

TEST_CASE("a load converts to the model's dtype, and counts as a write") {
  const nn::Linear wide(2, 2);
  wide.to(tg::float64);
  nn::Linear model(2, 2);
  const tg::Tensor loss = model(tg::ones({1, 2}).requires_grad_()).sum();
  model.load_state_dict(wide.state_dict());
  CHECK(model.weight.dtype() == tg::float32);
  CHECK(values_of(model) == values_of(wide));
  CHECK_THROWS_AS(loss.backward(), tg::Error);
}

TEST_CASE("a shared parameter is saved under each key, and loads from any") {
  const nn::Linear shared(1, 1, false);
  nn::Sequential model{shared, shared};
  CHECK(model.state_dict().tensors.size() == 2);
  const tg::Tensor two = tg::tensor({{2}});
  model.load_state_dict({{{"1.weight", two}}});
  CHECK(shared.weight.item() == 2);
  CHECK_THROWS_WITH(model.load_state_dict({{{"0.weight", two * 2}, {"1.weight", two}}}),
                    ContainsSubstring("differ"));
}

TEST_CASE("a checkpoint's parts need distinct names with no dot") {
  nn::Linear model(1, 1);
  CHECK_THROWS_AS(tg::Checkpoint({{"a", model}, {"a", model}}), tg::Error);
  CHECK_THROWS_AS(tg::Checkpoint({{"a", model}, {"a.b", model}}), tg::Error);
}

TEST_CASE("a checkpoint of format version 1 still loads") {
  nn::Linear model(2, 1);
  optim::Adam optimizer(model.parameters());
  optim::StepLR schedule(optimizer, 2, 0.5);
  nn::Batches batches(tg::ones({5, 2}), tg::ones({5, 1}), 2);
  tg::Checkpoint run{
      {"model", model}, {"optimizer", optimizer}, {"schedule", schedule}, {"batches", batches}};
  tg::load(run, TAPEGRAD_SOURCE_DIR "/tests/data/checkpoint-v1.safetensors");

  // It was saved after one step at rate 0.25, from weights [1, 2], with every gradient 2.
  CHECK(run.epoch == 7);
  CHECK(tg::random_state().seed == 42);
  CHECK(model.weight.to_vector() == std::vector{0.75, 1.75});
  int left = 0;
  for ([[maybe_unused]] const auto& batch : batches) ++left;
  CHECK(left == 2);
  schedule.step();
  model.weight.set_grad(tg::tensor({{2, 0}}));
  optimizer.step();
  CHECK(tg::allclose(model.weight, tg::tensor({{0.625, 1.75 - 0.125 * 0.67005825}})));
}
