// Any bytes give load_npy a tensor that can be read, or an Error.
#include <tapegrad/autograd/state.hpp>

#include "fuzz/reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return fuzz_reader(data, size, [](const std::string& path) {
    static_cast<void>(tapegrad::load_npy(path).to_vector<double>());
  });
}
