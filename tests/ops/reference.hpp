// An independent implementation of the N-d operations, on xtensor. It shares no code with tapegrad.
// Each function throws a std::exception if the shapes or dims do not fit.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace reference {

using Real = long double;
using Dims = std::vector<std::size_t>;

/// Row-major elements with a shape.
struct Values {
  Dims shape;
  std::vector<Real> elements;
};

using Unary = std::function<Real(Real)>;
using Binary = std::function<Real(Real, Real)>;

/// Throws unless `fits`.
void require(bool fits);
/// `dim` counted from the front.
std::size_t axis(const Values& x, int dim);

Values map(const Values& x, const Unary& f);
/// With broadcasting.
Values map(const Values& a, const Values& b, const Binary& f);
Values broadcast(const Values& x, const Dims& shape);
/// Replaces each run of elements along `dim` by one number.
Values reduce(const Values& x, int dim, bool keepdim,
              const std::function<Real(const std::vector<Real>&)>& f);
Values reshape(const Values& x, const Dims& shape);
Values transpose(const Values& x, int a, int b);
/// The entries at these positions along `dim`.
Values select(const Values& x, int dim, const Dims& positions);
Values concatenate(const Values& a, const Values& b, int dim);
Values matmul(const Values& a, const Values& b);

std::vector<Real> widen(const std::vector<double>& elements);
/// The first position at which `a` is not within tolerance * (|b| + scale) of `b`.
std::optional<std::size_t> mismatch(const Values& a, const Values& b, Real tolerance, Real scale);

}  // namespace reference
