// The settings of an optimiser, in the one form that the update kernels read.
#pragma once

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

}  // namespace tapegrad::kernels
