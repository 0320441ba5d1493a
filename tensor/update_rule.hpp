// The settings of an optimiser and the arrays of a step, in the one form that the update kernels
// read.
#pragma once

#include <tapegrad/tensor/dtype.hpp>

#include <cstdint>

namespace tapegrad::kernels {

enum class Method : std::uint8_t { sgd, adam, adamw, rmsprop };

// The names are PyTorch's. Each method reads only its own.
struct UpdateRule {
  Method method = Method::sgd;
  double lr = 0;
  double beta1 = 0;
  double beta2 = 0;
  double alpha = 0;
  double eps = 0;
  double momentum = 0;
  double dampening = 0;
  double weight_decay = 0;
  bool nesterov = false;
  bool amsgrad = false;
  bool centered = false;
  bool maximize = false;
};

// What depends on t, the number of the step, counted from 1.
struct StepFactors {
  std::int64_t t = 0;
  double mean_correction = 1;  // 1 / (1 - beta1^t)
  double root_correction = 1;  // 1 / sqrt(1 - beta2^t)
};

// One step of one parameter. The arrays are contiguous, and have one dtype and length. A running
// average that the rule does not use is null.
struct Update {
  void* parameter;
  const void* gradient;
  void* velocity;  // SGD's and RMSprop's momentum; Adam's mean gradient
  void* square;    // the mean squared gradient
  void* extra;     // amsgrad's largest `square`; centred RMSprop's mean gradient
  std::int64_t length;
  DType dtype;
  StepFactors factors;
};

}  // namespace tapegrad::kernels
