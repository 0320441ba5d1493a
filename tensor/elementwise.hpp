// Runs an elementwise kernel over arrays of any layout, with broadcasting.
#pragma once

#include <tapegrad/tensor/array.hpp>
#include <tapegrad/tensor/kernels/plane.hpp>
#include <tapegrad/tensor/source.hpp>

#include <initializer_list>

namespace tapegrad {

using Sources = std::initializer_list<Source>;

// A new array of kernel(sources...). At least one source is an array, and the kernel is for its
// dtype. A null kernel means that the op does not exist for int64.
[[nodiscard]] Array elementwise(const char* op, kernels::Elementwise kernel, Sources sources);

// The same into `out`, whose shape the sources broadcast to. A source may be `out` itself, but may
// not overlap it in any other way.
void elementwise_into(const char* op, kernels::Elementwise kernel, const Array& out,
                      Sources sources);

}  // namespace tapegrad
