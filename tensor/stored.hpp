// Elements as files store them, which may be in types that tensors do not have.
#pragma once

#include <tapegrad/tensor/array.hpp>
#include <tapegrad/tensor/file.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace tapegrad {

struct StoredType {
  std::string_view safetensors;  // its name in each format
  std::string_view npy;
  int bytes;
  DType dtype;                            // the narrowest one that holds its values
  std::uint64_t (*widen)(std::uint64_t);  // from its bits to the dtype's; null if they are the same
};

// Finds a type by its name in one format: stored_type(&StoredType::npy, "f4").
[[nodiscard]] std::optional<StoredType> stored_type(std::string_view StoredType::*format,
                                                    std::string_view name);
[[nodiscard]] StoredType stored_type(DType dtype);

// Reads the file's next elements, in row-major order.
[[nodiscard]] Array read_array(InputFile& file, const StoredType& type, const Shape& shape,
                               bool big_endian = false);

// The elements of a contiguous array, as they go into a file.
[[nodiscard]] std::string_view bytes_of(const Array& array);

}  // namespace tapegrad
