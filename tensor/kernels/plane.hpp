// What every elementwise kernel is given: a plane of results, and where each argument lies.
#pragma once

#include <cstdint>

namespace tapegrad::kernels {

struct Range {
  std::int64_t begin;
  std::int64_t end;
};

struct Argument {
  const void* data;
  std::int64_t row_stride;
  bool repeats;  // one value serves the whole row
};

struct Plane {
  static constexpr int max_arguments = 5;

  void* out;
  std::int64_t row_stride;
  Argument arguments[max_arguments];  // NOLINT(modernize-avoid-c-arrays): see ByDType
};

using Elementwise = void (*)(const Plane& plane, Range rows, Range columns);

}  // namespace tapegrad::kernels
