// What the fuzzers of tensor files share.
#pragma once

#include <tapegrad/tensor/error.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

#include "support/scratch.hpp"

// Has read(path) read the bytes as a file. It may throw tapegrad::Error, and nothing else.
template <class Read>
int fuzz_reader(const std::uint8_t* data, std::size_t size, const Read& read) {
  static const Scratch scratch;
  try {
    read(scratch.holding(std::string(data, data + size)));
  } catch (const tapegrad::Error&) {
    return 0;
  }
  return 0;
}
