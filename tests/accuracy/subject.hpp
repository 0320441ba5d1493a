// The library's side of a measurement.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

#include <functional>
#include <string>
#include <vector>

#include "reference.hpp"

namespace accuracy {

using tapegrad::DType;
using tapegrad::Tensor;

// Each pointwise activation with its default parameters.
std::vector<Case> activation_cases();
// Parameters that round badly, have the other sign, or are as large or small as `dtype` allows.
std::vector<Case> odd_parameter_cases(DType dtype);
std::vector<Case> elementary_cases();

// The case with its parameters rounded to `dtype`, as the library rounds them.
Case rounded_to(DType dtype, Case which);

// Such as "softplus(0.7, 20)".
std::string label(const Case& which);

// The library's function for a case.
std::function<Tensor(const Tensor&)> subject(const Case& which);

// The instruction sets that this CPU has, and TAPEGRAD_ISA allows.
int isa_count();
void use_isa(int index);

}  // namespace accuracy
