// True values of the pointwise functions, from the C library in a wider type. It shares no code
// with the kernels.
#pragma once

#include <cfloat>
#include <functional>
#include <string>
#include <vector>

namespace accuracy {

// 113 significant bits.
#if LDBL_MANT_DIG >= 113
using Quad = long double;
#else
using Quad = __float128;
#endif

// A function and its parameters.
struct Case {
  std::string name;
  std::vector<double> parameters{};
};

// A value and its first two derivatives.
template <class Real>
struct Jet {
  Real value;
  Real slope;
  Real curvature;
};

// The case as a function of a finite x. Real is double or Quad.
template <class Real>
std::function<Jet<Real>(Real)> reference(const Case& which);

}  // namespace accuracy
