// Reductions of arrays along one axis.
#pragma once

#include <tapegrad/tensor/array.hpp>

#include <cstdint>

namespace tapegrad {

enum class Fold : std::uint8_t { sum, mean, max, min };

// Sees the array as `parts`, and folds away the middle one. The result is given `shape`.
[[nodiscard]] Array reduce(const char* op, Fold fold, const Array& array, const AroundAxis& parts,
                           const Shape& shape);

// Folds all the elements to an array of rank 0.
[[nodiscard]] inline Array reduce_all(const char* op, Fold fold, const Array& array) {
  return reduce(op, fold, array, {.length = array.numel()}, {});
}

// Whether no element of a contiguous array is infinite or NaN.
[[nodiscard]] bool is_finite(const Array& array);

// The index of the first maximum, or first NaN, along the middle part.
[[nodiscard]] Array argmax(const Array& array, const AroundAxis& parts, const Shape& shape);

}  // namespace tapegrad
