// A parameter that takes either a tensor or a plain number.
#pragma once

#include <tapegrad/autograd/tensor.hpp>
#include <tapegrad/tensor/source.hpp>

namespace tapegrad {

/// A tensor, or a number that adopts the dtype of the tensors beside it.
struct Operand {
  Operand(const Tensor& value) : tensor(&value) {}
  template <Arithmetic T>
  Operand(T value) : number(value) {}

  operator Source() const { return tensor != nullptr ? Source(tensor->array()) : Source(number); }

  const Tensor* tensor = nullptr;
  Number number = 0;
};

}  // namespace tapegrad
