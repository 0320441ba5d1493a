// What all losses share: reducing their terms, and checking their targets.
#pragma once

#include <tapegrad/nn/losses.hpp>
#include <tapegrad/tensor/reduce.hpp>

#include <utility>

namespace tapegrad::nn::functional {

inline Array reduced(const char* op, Array&& terms, Reduction reduction) {
  if (reduction == Reduction::none) return std::move(terms);
  return reduce_all(op, reduction == Reduction::mean ? Fold::mean : Fold::sum, terms);
}

inline Tensor reduced(const Tensor& terms, Reduction reduction) {
  if (reduction == Reduction::none) return terms;
  return reduction == Reduction::mean ? terms.mean() : terms.sum();
}

// How much the reduced loss changes with each of its `count` terms.
inline double weight_of_term(Reduction reduction, int64_t count) {
  return reduction == Reduction::mean && count > 0 ? 1 / static_cast<double>(count) : 1;
}

// NaN is let through, to give a NaN loss.
inline void require_probabilities(const char* op, const char* what, const Tensor& x,
                                  const char* remedy) {
  if (x.numel() == 0) return;
  const double lowest = Tensor(reduce_all(op, Fold::min, x.array())).item();
  const double highest = Tensor(reduce_all(op, Fold::max, x.array())).item();
  if (lowest < 0 || highest > 1) {
    fail(op, "the ", what, " holds ", lowest < 0 ? lowest : highest, ", outside [0, 1]; ", remedy);
  }
}

}  // namespace tapegrad::nn::functional
