// What the softmax family and cross-entropy share: running a kernel over lines, and one rule.
#pragma once

#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/comparison.hpp>
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/autograd/indexing.hpp>
#include <tapegrad/autograd/modes.hpp>
#include <tapegrad/tensor/kernels/softmax.hpp>
#include <tapegrad/tensor/parallel.hpp>

namespace tapegrad::nn::functional {

// Runs the kernel into a new array of the given shape.
inline Array over_lines(const char* op, kernels::LineKernel kernels::Softmax::*kernel,
                        kernels::LineJob job, const Shape& shape, DType dtype) {
  require_floating(op, dtype);
  Array out(op, shape, dtype);
  if (out.numel() == 0) return out;
  job.out = out.mutable_data();
  const kernels::LineKernel run = kernels::line_kernels(dtype).*kernel;
  parallel_for(job.shape.outer * job.shape.inner, 20 + 1.5 * static_cast<double>(job.shape.length),
               16, [&](int64_t begin, int64_t end) { run(job, begin, end); });
  return out;
}

// Room for the exponentials of a forward kernel, so that its gradient need not repeat them.
class KeptTerms {
 public:
  KeptTerms(const char* op, const Tensor& x, int axis) {
    if (!x.requires_grad() || !is_grad_enabled()) return;
    terms_ = Tensor(op, x.shape(), x.dtype());
    rests_ = Tensor(op, x.shape().without(axis), x.dtype());
  }

  [[nodiscard]] kernels::LineJob added_to(kernels::LineJob job) const {
    if (!terms_.defined()) return job;
    job.terms = terms_.array().mutable_data();
    job.rests = rests_.array().mutable_data();
    return job;
  }

 private:
  Tensor terms_;
  Tensor rests_;
};

// Adding a number to every logit changes nothing, so the gradient of a line sums to 0. This
// rewrites the entry at each index as minus the sum of the others, which keeps digits that 1 -
// softmax loses.
inline Tensor balanced_at(const Tensor& indices, int axis, const Tensor& gradient) {
  const Tensor marks =
      place(ones(indices.shape(), gradient.dtype()), axis, indices, gradient.size(axis));
  const Tensor others = where(marks, 0, gradient);
  return where(marks, -others.sum(axis, true), others);
}

}  // namespace tapegrad::nn::functional
