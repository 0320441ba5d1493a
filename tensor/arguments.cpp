// The one conversion of a plain number that can fail.
#include <tapegrad/tensor/arguments.hpp>
#include <tapegrad/tensor/error.hpp>

#include <cmath>

namespace tapegrad {

int64_t Number::exactly_whole(const char* op, double value) {
  if (value != std::trunc(value) || value < -0x1p63 || value >= 0x1p63) {
    fail(op, "an int64 tensor cannot hold ", value,
         "; use a whole number, or a float32 or float64 tensor");
  }
  return static_cast<int64_t>(value);
}

}  // namespace tapegrad
