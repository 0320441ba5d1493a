// Whole training steps, inference on one row, and the memory they take.
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "cases.hpp"
#include "library.hpp"

namespace {

// One line of workloads.txt: name batch activation loss optimiser widths...
struct Workload {
  std::string name;
  std::int64_t batch = 0;
  std::string activation;
  std::string loss;
  std::string optimiser;
  std::vector<std::int64_t> widths;
};

Workload parse_workload(const std::string& line) {
  std::istringstream words(line);
  Workload workload;
  words >> workload.name >> workload.batch >> workload.activation >> workload.loss >>
      workload.optimiser;
  for (std::int64_t width = 0; words >> width;) workload.widths.push_back(width);
  if (workload.widths.size() < 2) throw std::runtime_error("not a workload: " + line);
  return workload;
}

void add_activation(nn::Sequential& model, const std::string& name) {
  if (name == "tanh") {
    model.add(nn::Tanh());
  } else if (name == "gelu") {
    model.add(nn::GELU());
  } else if (name == "silu") {
    model.add(nn::SiLU());
  } else if (name == "relu") {
    model.add(nn::ReLU());
  } else {
    throw std::runtime_error("a workload takes tanh, gelu, silu or relu, not " + name);
  }
}

nn::Sequential make_model(const Workload& workload, tg::DType dtype) {
  nn::Sequential model;
  for (std::size_t i = 1; i < workload.widths.size(); ++i) {
    if (i > 1) add_activation(model, workload.activation);
    model.add(nn::Linear(workload.widths[i - 1], workload.widths[i]));
  }
  model.to(dtype);
  return model;
}

// Calls use(step), where step() trains a new model on one batch.
template <class Use>
void with_training_step(const Workload& workload, tg::DType dtype, const Use& use) {
  const nn::Sequential model = make_model(workload, dtype);
  const bool classify = workload.loss == "ce";
  const std::int64_t outputs = workload.widths.back();
  const tg::Tensor x = tg::randn({workload.batch, workload.widths.front()}, dtype);
  const tg::Tensor y = classify ? tg::randint(outputs, {workload.batch})
                                : tg::randn({workload.batch, outputs}, dtype);
  const auto train_with = [&](auto&& optimizer) {
    use([&] {
      optimizer.zero_grad();
      if (classify) {
        F::cross_entropy(model(x), y).backward();
      } else {
        F::mse_loss(model(x), y).backward();
      }
      optimizer.step();
    });
  };
  if (workload.optimiser == "adam") {
    train_with(tg::optim::Adam(model.parameters(), {.lr = 1e-5}));
  } else {
    train_with(tg::optim::SGD(model.parameters(), {.lr = 1e-2}));
  }
}

// The mean over half a second. The best window would hide the time lost to another process.
template <class Step>
void time_sustained(const std::string& name, const Step& step) {
  step();
  Microseconds total{};
  int steps = 0;
  for (; total < Microseconds(5e5); steps += 10) total += time_calls(step, 10);
  print_figure(name, total.count() / steps);
}

void time_workload(const Filter& filter, const Workload& workload) {
  for (const tg::DType dtype : {tg::float32, tg::float64}) {
    const std::string name = (dtype == tg::float32 ? "train/" : "train64/") + workload.name;
    if (!filter.wants(name)) continue;
    with_training_step(workload, dtype,
                       [&](const auto& step) { time_case(name, step, Microseconds(1e4)); });
  }
  if (const std::string name = "sustained/" + workload.name; filter.names(name)) {
    with_training_step(workload, tg::float32,
                       [&](const auto& step) { time_sustained(name, step); });
  }
  if (const std::string name = "infer/" + workload.name; filter.wants(name)) {
    const nn::Sequential model = make_model(workload, tg::float32);
    const tg::Tensor row = tg::randn({1, workload.widths.front()});
    const tg::NoGrad no_grad;
    time_case(name, [&] { return model(row); });
  }
}

double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  double kibibytes = 0;
  if (!(status >> kibibytes)) throw std::runtime_error("memory figures need Linux's /proc");
  return kibibytes * 1024 / 1e6;
}

}  // namespace

void time_training(const Filter& filter, const std::string& workloads) {
  std::ifstream lines(workloads);
  if (!lines) throw std::runtime_error("cannot read " + workloads);
  for (std::string line; std::getline(lines, line);) time_workload(filter, parse_workload(line));
}

void measure_memory(const Filter& filter) {
  const Workload small = parse_workload("xor 4 tanh mse adam 2 8 1");
  if (filter.names("memory/xor")) {
    with_training_step(small, tg::float32, [](const auto& step) { time_calls(step, 500); });
    print_figure("memory/xor", peak_megabytes());
  }
  if (filter.names("memory/growth")) {
    with_training_step(small, tg::float32, [](const auto& step) {
      time_calls(step, 1000);
      peak_megabytes();  // the first reading itself touches new pages
      const double warm = peak_megabytes();
      time_calls(step, 1'000'000);
      print_figure("memory/growth", peak_megabytes() - warm);
    });
  }
  if (filter.names("memory/chain")) {
    run_chain(tg::ones({1}).requires_grad_(), 1'000'000);
    print_figure("memory/chain", peak_megabytes());
  }
}
