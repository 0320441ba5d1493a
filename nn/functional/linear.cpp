// y = x W^T + b as one op. Its rule is dx = g W, dW = g^T x, and db = the sum of g's rows.
#include <tapegrad/autograd/matmul.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/nn/functional.hpp>
#include <tapegrad/tensor/matmul.hpp>
#include <tapegrad/tensor/reduce.hpp>

namespace tapegrad::nn::functional {
namespace {

void check(const Tensor& x, const Tensor& weight, const Tensor& bias) {
  require_same_dtype("linear", x.dtype(), weight.dtype());
  if (weight.dim() != 2) fail("linear", "the weight is ", weight.shape(), "; it must be [out, in]");
  if (x.dim() == 0 || x.shape()[-1] != weight.shape()[1]) {
    fail("linear", "the input is ", x.shape(), " but the weight is ", weight.shape(),
         "; the input's last dim must be ", weight.shape()[1]);
  }
  if (!bias.defined()) return;
  require_same_dtype("linear", x.dtype(), bias.dtype());
  if (bias.dim() != 1 || bias.numel() != weight.shape()[0]) {
    fail("linear", "the bias is ", bias.shape(), " but the weight is ", weight.shape(),
         "; the bias must be [", weight.shape()[0], "]");
  }
}

[[gnu::always_inline]] inline Array product(int64_t m, int64_t n, int64_t k, const Matrix& a,
                                            const Matrix& b, DType dtype,
                                            const void* bias = nullptr) {
  Array c("linear", {m, n}, dtype);
  multiply({m, n, k, a, b, c.mutable_data(), bias}, dtype);
  return c;
}

void backward(const Backward& pass) {
  const Tensor& x = pass.x[0];
  const Tensor& weight = pass.x[1];
  const bool needs_bias = pass.x.size() == 3 && pass.needs(2);
  if (is_grad_enabled()) {
    if (pass.needs(0)) pass.give(0, matmul(pass.g, weight));
    if (pass.needs(1)) pass.give(1, matmul(pass.g.transpose(0, 1), x));
    if (needs_bias) pass.give(2, pass.g.sum(0));
    return;
  }

  // The same three, without making a tensor of each transpose.
  const int64_t rows = x.shape()[0];
  const int64_t out = weight.shape()[0];
  const int64_t in = weight.shape()[1];
  const DType dtype = x.dtype();
  const Matrix g = matrix_of(pass.g.array());
  if (pass.needs(0)) {
    pass.give(0, Tensor(product(rows, in, out, g, matrix_of(weight.array()), dtype)));
  }
  if (pass.needs(1)) {
    pass.give(1, Tensor(product(out, in, rows, transposed(g), matrix_of(x.array()), dtype)));
  }
  if (needs_bias) {
    pass.give(2, Tensor(reduce("linear", Fold::sum, pass.g.array(), {1, rows, out}, {out})));
  }
}

}  // namespace

Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias) {
  check(x, weight, bias);
  const int64_t out = weight.shape()[0];
  const int64_t in = weight.shape()[1];
  if (x.dim() != 2) {
    const int last = x.dim() - 1;
    const Tensor rows = x.reshape({around(x.shape(), last).outer, in});
    return linear(rows, weight, bias).reshape(x.shape().with(last, out));
  }
  const auto value = [&](const void* start) {
    return product(x.shape()[0], out, in, matrix_of(x.array()),
                   transposed(matrix_of(weight.array())), x.dtype(), start);
  };
  const auto rule = [](Backward& pass) { backward(pass); };
  if (!bias.defined()) return record("linear", value(nullptr), {x, weight}, Saves::inputs, rule);
  return record("linear", value(Packed(bias.array()).data()), {x, weight, bias}, Saves::inputs,
                rule);
}

}  // namespace tapegrad::nn::functional
