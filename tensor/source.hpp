// What an elementwise op reads.
#pragma once

#include <tapegrad/tensor/array.hpp>

namespace tapegrad {

// One argument of a kernel: an array, or a number that adopts the arrays' dtype.
struct Source {
  Source(const Array& value) : array(&value) {}
  Source(Number value) : number(value) {}
  template <Arithmetic T>
  Source(T value) : number(value) {}

  const Array* array = nullptr;
  Number number = 0;
};

}  // namespace tapegrad
