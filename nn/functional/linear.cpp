// y = x W^T + b as one op. Its rule is dx = g W, dW = g^T x, and db = the sum of g's rows.
#include <tapegrad/autograd/matmul.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/nn/functional.hpp>
#include <tapegrad/tensor/matmul.hpp>

#include <array>
#include <utility>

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

  // The same three, without making a tensor of each transpose, and computed together.
  const int64_t rows = x.shape()[0];
  const int64_t out = weight.shape()[0];
  const int64_t in = weight.shape()[1];
  const DType dtype = x.dtype();
  const Packed upstream(pass.g.array());
  const Matrix g{upstream.data(), out, 1};
  std::array<Tensor, 3> gradients;
  std::array<Product, 3> products;
  std::size_t count = 0;
  const auto room_for = [&](std::size_t i) {
    gradients[i] = Tensor("linear", pass.x[i].shape(), dtype);
    return gradients[i].array().mutable_data();
  };
  if (pass.needs(0)) products[count++] = {rows, in, out, g, matrix_of(weight.array()), room_for(0)};
  if (pass.needs(1)) {
    products[count++] = {out, in, rows, transposed(g), matrix_of(x.array()), room_for(1)};
  }
  if (needs_bias) products[count++] = {1, out, rows, all_ones(dtype), g, room_for(2)};
  multiply({products.data(), count}, dtype);
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    if (gradients[i].defined()) pass.give(i, std::move(gradients[i]));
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
  const int64_t rows = x.shape()[0];
  Tensor y("linear", {rows, out}, x.dtype());
  Product product{rows,
                  out,
                  in,
                  matrix_of(x.array()),
                  transposed(matrix_of(weight.array())),
                  y.array().mutable_data()};
  const auto rule = [](Backward& pass) { backward(pass); };
  if (!bias.defined()) {
    multiply({&product, 1}, x.dtype());
    return record("linear", std::move(y), {x, weight}, Saves::inputs, rule);
  }
  const Packed start(bias.array());
  product.bias = start.data();
  multiply({&product, 1}, x.dtype());
  return record("linear", std::move(y), {x, weight, bias}, Saves::inputs, rule);
}

}  // namespace tapegrad::nn::functional
