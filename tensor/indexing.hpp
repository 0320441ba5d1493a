// Reading entries of an axis by index, and the reverse, which adds them back.
#pragma once

#include <tapegrad/tensor/array.hpp>

namespace tapegrad {

// Fails unless `indices` is int64, with every element in [0, count). `what` is "index" or "label".
void require_indices_below(const char* op, const char* what, const Array& indices, int64_t count);

// result[o, j, i] = array[o, indices[j], i]
[[nodiscard]] Array gather(const Array& array, int axis, const Array& indices);

// result[o, indices[j], i] += array[o, j, i], from zeros, with an axis of `length` entries.
[[nodiscard]] Array scatter_add(const Array& array, int axis, const Array& indices, int64_t length);

// The same, added to what a contiguous `result` holds.
void scatter_add_into(const Array& result, const Array& array, int axis, const Array& indices);

// result[o, i] = array[o, labels[o, i], i]
[[nodiscard]] Array pick(const Array& array, int axis, const Array& labels);

// result[o, labels[o, i], i] = array[o, i], in zeros, with a new axis of `length` entries.
[[nodiscard]] Array place(const Array& array, int axis, const Array& labels, int64_t length);

}  // namespace tapegrad
