// NumPy's .npy format: one array in a file.
#pragma once

#include <tapegrad/tensor/array.hpp>

#include <string>

namespace tapegrad {

void write_npy(const Array& array, const std::string& path);
[[nodiscard]] Array read_npy(const std::string& path);

}  // namespace tapegrad
