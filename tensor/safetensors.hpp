// The safetensors format: named arrays and named strings in a file.
#pragma once

#include <tapegrad/tensor/array.hpp>

#include <map>
#include <string>

namespace tapegrad {

struct Safetensors {
  std::map<std::string, Array> arrays;
  std::map<std::string, std::string> metadata;
};

void write_safetensors(const Safetensors& contents, const std::string& path);
[[nodiscard]] Safetensors read_safetensors(const std::string& path);

}  // namespace tapegrad
