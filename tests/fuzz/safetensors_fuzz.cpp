// Any bytes give an Error, or a checkpoint that is loaded into a model and its optimiser.
#include <tapegrad/autograd/checkpoint.hpp>
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/nn/batches.hpp>
#include <tapegrad/nn/linear.hpp>
#include <tapegrad/optim/optimizers.hpp>
#include <tapegrad/optim/schedules.hpp>

#include "fuzz/reader.hpp"

namespace tg = tapegrad;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return fuzz_reader(data, size, [](const std::string& path) {
    const tg::StateDict state = tg::load(path);
    for (const auto& [name, tensor] : state.tensors) static_cast<void>(tensor.to_vector<double>());

    // The parts of tests/data/checkpoint-v1.safetensors, which is a seed.
    tg::nn::Linear model(2, 1);
    tg::optim::Adam optimizer(model.parameters());
    tg::optim::StepLR schedule(optimizer, 2);
    tg::nn::Batches batches(tg::ones({5, 2}), tg::ones({5, 1}), 2);
    tg::Checkpoint run{
        {"model", model}, {"optimizer", optimizer}, {"schedule", schedule}, {"batches", batches}};
    run.load_state_dict(state);
    for (const auto& [x, y] : batches) {
      model(x).backward(y);
      optimizer.step();
      schedule.step();
    }
  });
}
