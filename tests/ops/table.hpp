// The op table: every op, activation and loss, with a reference and the shapes to try it on.
#pragma once

#include <tapegrad/autograd/tensor.hpp>

#include <string>

#include "reference.hpp"

namespace ops {

using tapegrad::Shape;
using tapegrad::Tensor;
using tapegrad::Tensors;
using Arguments = std::vector<reference::Values>;

/// The interval from which one input's elements are drawn.
struct Domain {
  double low;
  double high;
};

/// Each case gives a shape for each input.
struct Cases {
  std::vector<std::vector<Shape>> small;       ///< checked to third order
  std::vector<std::vector<Shape>> large = {};  ///< checked to first order
  std::vector<std::vector<Shape>> sweep = {};  ///< checked against the reference and in both dtypes
};

/// How an op's results may differ from the reference's.
enum class Kind {
  exact,    ///< by one rounding at most; it works on int64 too
  rounded,  ///< by a few rounding errors
  summed,   ///< by those of a long sum
};

struct Op {
  std::string name;
  Kind kind;
  std::vector<Domain> inputs;
  Cases cases;
  std::function<Tensor(const Tensors&)> apply;
  std::function<reference::Values(const Arguments&)> expected;
};

/// Every row. They are written in the files named *_rows.cpp.
const std::vector<Op>& table();

}  // namespace ops
