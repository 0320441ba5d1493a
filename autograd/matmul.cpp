// The matrix product and its rule: for C = A B, dA = g B^T and dB = A^T g.
#include <tapegrad/autograd/matmul.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/tensor/matmul.hpp>

#include <algorithm>

namespace tapegrad {
namespace {

Tensor flipped(const Tensor& x) { return x.transpose(-1, -2); }

// The rows of all the matrices in a batch, as one matrix.
Tensor all_rows(const Tensor& x) {
  return x.dim() == 2 ? x : x.reshape({around(x.shape(), x.dim() - 1).outer, x.size(-1)});
}

// x y, laid out in memory as `input` is. A gradient that flows back through a transpose then
// arrives contiguous, with no copy.
Tensor product_like(const Tensor& input, const Tensor& x, const Tensor& y) {
  if (matrix_of(input.array()).column_stride == 1) return matmul(x, y);
  return flipped(matmul(flipped(y), flipped(x)));
}

}  // namespace

Tensor matmul(const Tensor& a, const Tensor& b) {
  require_same_dtype("matmul", a.dtype(), b.dtype());
  if (a.dim() == 0 || b.dim() == 0) {
    fail("matmul", "got ", a.shape(), " and ", b.shape(), "; multiply by a scalar with *");
  }
  if (a.size(-1) != b.size(b.dim() == 1 ? -1 : -2)) {
    fail("matmul", "cannot multiply ", a.shape(), " by ", b.shape(),
         ": the first's columns must match the second's rows; transpose or reshape one of them");
  }
  // A vector is a column on the right, and a row on the left.
  if (b.dim() == 1) return matmul(a, b.unsqueeze(1)).squeeze(-1);
  if (a.dim() == 1) return matmul(a.unsqueeze(0), b).squeeze(-2);

  for (int dim = -3; dim >= -std::min(a.dim(), b.dim()); --dim) {
    if (a.size(dim) == b.size(dim) || a.size(dim) == 1 || b.size(dim) == 1) continue;
    fail("matmul", "cannot multiply ", a.shape(), " by ", b.shape(),
         ": the dims before the last two do not broadcast; make each pair of them equal, or one of "
         "the pair 1");
  }

  const auto rule = [](Backward& pass) {
    const Tensor& left = pass.x[0];
    const Tensor& right = pass.x[1];
    if (pass.needs(0)) pass.give(0, product_like(left, pass.g, flipped(right)));
    if (!pass.needs(1)) return;
    if (right.dim() == 2) {  // one product sums over the whole batch
      pass.give(1, product_like(right, flipped(all_rows(left)), all_rows(pass.g)));
    } else {
      pass.give(1, product_like(right, flipped(left), pass.g));
    }
  };
  return record("matmul", batched_product(a.array(), b.array()), {a, b}, Saves::inputs, rule);
}

}  // namespace tapegrad
