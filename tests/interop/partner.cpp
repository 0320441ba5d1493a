// tapegrad's side of interop.py. It works in the current folder.
//   partner npy | safetensors        copies in.* to out.*
//   partner RECIPE STEPS             trains in.safetensors on x.npy and y.npy; writes
//                                    out.safetensors, and the model's outputs as out.npy
#include <tapegrad/tapegrad.hpp>

#include <iostream>
#include <string>

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace F = tg::nn::functional;
namespace optim = tg::optim;

namespace {

optim::Optimizer make_optimizer(const std::string& name, const tg::Tensors& p) {
  if (name == "sgd") return optim::SGD(p);
  if (name == "sgd_momentum") return optim::SGD(p, {0.05, 0.9, 0.3, 0.01});
  if (name == "sgd_nesterov") return optim::SGD(p, {.lr = 0.05, .momentum = 0.8, .nesterov = true});
  if (name == "sgd_maximize") return optim::SGD(p, {.weight_decay = 0.1, .maximize = true});
  if (name == "adam") return optim::Adam(p);
  if (name == "adam_options") return optim::Adam(p, {0.02, {0.8, 0.7}, 1e-4, 0.05, true});
  if (name == "adamw") return optim::AdamW(p);
  if (name == "adamw_options") return optim::AdamW(p, {0.02, {0.8, 0.7}, 1e-4, 0.3, true, true});
  if (name == "rmsprop") return optim::RMSprop(p);
  if (name == "rmsprop_options") return optim::RMSprop(p, {0.003, 0.9, 1e-4, 0.05, 0.5, true});
  return optim::SGD(p, {.lr = 0.1});  // for the schedules and clipping
}

void train(const std::string& recipe, int steps) {
  const tg::Tensor x = tg::load_npy("x.npy");
  const tg::Tensor y = tg::load_npy("y.npy");
  nn::Sequential model{nn::Linear(5, 19), nn::PReLU(19),
                       nn::Sequential{nn::Linear(19, 7, false), nn::PReLU()}, nn::Linear(7, 2)};
  model.to(x.dtype());
  tg::load(model, "in.safetensors");

  optim::Optimizer optimizer = make_optimizer(recipe, model.parameters());
  optim::StepLR stairs(optimizer, 6, 0.5);
  optim::CosineAnnealingLR cosine(optimizer, 15, 0.01);
  for (int step = 0; step < steps; ++step) {
    optimizer.zero_grad();
    F::mse_loss(model(x), y).backward();
    if (recipe == "clip") optim::clip_grad_norm_(model.parameters(), 0.1);
    optimizer.step();
    if (recipe == "step_lr") stairs.step();
    if (recipe == "cosine") cosine.step();
  }
  tg::save(model, "out.safetensors");
  tg::save_npy(model(x), "out.npy");
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string command = argc > 1 ? argv[1] : "";
  if (command == "npy") {
    tg::save_npy(tg::load_npy("in.npy"), "out.npy");
  } else if (command == "safetensors") {
    tg::save(tg::load("in.safetensors"), "out.safetensors");
  } else {
    train(command, argc > 2 ? std::stoi(argv[2]) : 0);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
