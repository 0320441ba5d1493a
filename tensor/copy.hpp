// Copying elements between layouts and between dtypes.
#pragma once

#include <tapegrad/tensor/array.hpp>

namespace tapegrad {

// Writes `from`, broadcast, over `to`. They have one dtype, any strides, and do not overlap.
void copy_into(const char* op, const Array& to, const Array& from);

// A contiguous copy.
[[nodiscard]] Array copy_of(const Array& array);

// A contiguous copy in another dtype. Going to int64 drops the fraction.
[[nodiscard]] Array converted(const Array& array, DType dtype);

// A new array with `value` in every element.
[[nodiscard]] Array filled(const char* op, const Shape& shape, Number value, DType dtype);

}  // namespace tapegrad
