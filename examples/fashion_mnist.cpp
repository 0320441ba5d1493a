// Trains an MLP to tell ten kinds of clothing apart. bench/fashion_mnist.py is the same in PyTorch.
//
// The data is Fashion-MNIST (Han Xiao, Kashif Rasul and Roland Vollgraf; Zalando SE, MIT licence).
// Install Debian's dataset-fashion-mnist, or pass the folder that holds its four .gz files.
#include <tapegrad/tapegrad.hpp>

#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include <zlib.h>

namespace tg = tapegrad;
namespace nn = tg::nn;
namespace F = tg::nn::functional;

namespace {

constexpr int pixels = 28 * 28;

// An IDX file is a header and then one byte for each value.
template <class T>
tg::Tensor read_idx(const std::string& path, int header, int count) {
  gzFile file = gzopen(path.c_str(), "rb");
  if (file == nullptr) tg::fail(path, "cannot open it; install dataset-fashion-mnist");
  std::vector<std::uint8_t> bytes(header + count);
  const bool whole = gzfread(bytes.data(), bytes.size(), 1, file) == 1 && gzgetc(file) == -1;
  if (gzclose(file) != Z_OK || !whole) tg::fail(path, "it is damaged, or not Fashion-MNIST");
  return tg::from_vector(std::vector<T>(bytes.begin() + header, bytes.end()));
}

struct Data {
  tg::Tensor images;
  tg::Tensor labels;
};

Data read_data(const std::string& prefix, int count) {
  tg::Tensor images = read_idx<float>(prefix + "-images-idx3-ubyte.gz", 16, count * pixels);
  images /= 255;
  return {images.reshape({count, pixels}),
          read_idx<std::int64_t>(prefix + "-labels-idx1-ubyte.gz", 8, count)};
}

void train(const nn::Module& model, const Data& data) {
  constexpr int epochs = 10;
  tg::optim::Adam optimizer(model.parameters(), {.lr = 2e-3});
  tg::optim::CosineAnnealingLR schedule(optimizer, epochs);
  nn::Batches batches(data.images, data.labels, 128);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    double total = 0;
    for (const auto& [images, labels] : batches) {
      optimizer.zero_grad();
      const tg::Tensor loss = F::cross_entropy(model(images), labels);
      loss.backward();
      optimizer.step();
      total += loss.item();
    }
    schedule.step();
    const double mean = total / static_cast<double>(batches.size());
    std::cout << "epoch " << epoch << ": loss " << mean << '\n' << std::flush;
  }
}

double accuracy(const nn::Module& model, const Data& data) {
  const tg::NoGrad no_grad;
  return tg::eq(model(data.images).argmax(1), data.labels).to(tg::float64).mean().item();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string folder = argc > 1 ? argv[1] : "/usr/share/datasets/fashion-mnist";
  const Data training = read_data(folder + "/train", 60'000);
  const Data test = read_data(folder + "/t10k", 10'000);

  tg::manual_seed(0);
  const nn::Sequential model{nn::Linear(pixels, 256), nn::ReLU(), nn::Linear(256, 128), nn::ReLU(),
                             nn::Linear(128, 10)};
  const auto start = std::chrono::steady_clock::now();
  train(model, training);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  std::cout << "trained in " << time.count() << " s\n";
  std::cout << "test accuracy " << 100 * accuracy(model, test) << "%\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
