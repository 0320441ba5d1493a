// Every path through the matrix product, against three plain loops. Small whole numbers make the
// answers exact.
#include <tapegrad/tapegrad.hpp>

#include <array>
#include <cstdint>
#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;
using std::int64_t;

namespace {

int64_t one_of(std::initializer_list<int64_t> sizes) {
  return std::data(sizes)[tg::randint(sizes.size(), {}).span<int64_t>()[0]];
}

// Row-major, transposed, or with gaps in both dims.
tg::Tensor matrix(int64_t rows, int64_t columns, int layout, tg::DType dtype) {
  if (layout == 0) return tg::randint(-4, 5, {rows, columns}, dtype);
  if (layout == 1) return tg::randint(-4, 5, {columns, rows}, dtype).transpose(0, 1);
  return tg::randint(-4, 5, {rows, columns, 2}, dtype).slice(2, 1, 2).squeeze(2);
}

std::vector<double> by_loops(const tg::Tensor& a, const tg::Tensor& b, const tg::Tensor& bias) {
  const std::vector<double> left = a.to_vector();
  const std::vector<double> right = b.to_vector();
  const int64_t m = a.size(0);
  const int64_t depth = a.size(1);
  const int64_t n = b.size(1);
  std::vector<double> result = tg::broadcast_to(bias, {m, n}).to_vector();
  const double* from = right.data();
  for (int64_t i = 0; i < m; ++i) {
    double* row = result.data() + i * n;
    for (int64_t k = 0; k < depth; ++k) {
      const double factor = left[i * depth + k];
      for (int64_t j = 0; j < n; ++j) row[j] += factor * from[k * n + j];
    }
  }
  return result;
}

}  // namespace

TEST_CASE("matmul is exact at any size and layout") {
  const tg::DType dtype = GENERATE(tg::float32, tg::float64, tg::int64);
  tg::manual_seed(0);
  for (int trial = 0; trial < 400; ++trial) {
    const int64_t m = one_of({1, 2, 3, 4, 5, 7, 8, 9, 14, 17, 33, 70});
    const int64_t n = one_of({1, 2, 3, 4, 8, 10, 16, 17, 32, 47, 64, 67, 150});
    const int64_t k =
        m * n <= 16 && trial % 4 == 0 ? 4500 : one_of({0, 1, 2, 5, 8, 16, 19, 64, 300});
    const tg::Tensor a = matrix(m, k, trial % 3, dtype);
    const tg::Tensor b = matrix(k, n, trial / 3 % 3, dtype);
    const tg::Tensor bias = tg::randint(-4, 5, {n}, dtype);
    CAPTURE(dtype, m, n, k, trial);
    if (trial % 2 == 0) {
      REQUIRE(tg::matmul(a, b).to_vector() == by_loops(a, b, 0 * bias));
    } else {
      REQUIRE(tg::nn::functional::linear(a, b.transpose(0, 1), bias).to_vector() ==
              by_loops(a, b, bias));
    }
  }
}

TEST_CASE("the three gradients of linear are exact at any size and layout") {
  const tg::DType dtype = GENERATE(tg::float32, tg::float64);
  tg::manual_seed(0);
  for (int trial = 0; trial < 300; ++trial) {
    const int64_t in = one_of({0, 1, 2, 3, 8, 17, 64, 131});
    const int64_t out = one_of({0, 1, 2, 4, 10, 17, 67, 150});
    const int64_t rows = (in + 1) * (out + 1) < 60 && trial % 4 == 0
                             ? one_of({16'385, 40'001})
                             : one_of({0, 1, 3, 4, 7, 33, 128, 301});
    const tg::Tensor x = matrix(rows, in, trial % 3, dtype).requires_grad_();
    const tg::Tensor weight = matrix(out, in, trial / 3 % 3, dtype).requires_grad_();
    const tg::Tensor bias = tg::zeros({out}, dtype).requires_grad_();
    const tg::Tensor g = matrix(rows, out, trial / 9 % 3, dtype);
    tg::nn::functional::linear(x, weight, bias).backward(g);

    const tg::Tensor zero = tg::zeros({}, dtype);
    CAPTURE(dtype, rows, in, out, trial);
    REQUIRE(x.grad().to_vector() == by_loops(g, weight, zero));
    REQUIRE(weight.grad().to_vector() == by_loops(g.transpose(0, 1), x, zero));
    REQUIRE(bias.grad().to_vector() == by_loops(tg::ones({1, rows}), g, zero));
  }
}

TEST_CASE("a float32 bias's gradient stays accurate over many rows") {
  const int rows = GENERATE(256, 2000, 16'000, 1'000'003);
  const tg::Tensor bias = tg::zeros({3}).requires_grad_();
  tg::nn::functional::linear(tg::ones({rows, 1}), tg::ones({3, 1}), bias)
      .backward(tg::full({rows, 3}, 0.1));
  CHECK_THAT(bias.grad().at({2}), WithinRel(rows * double{0.1F}, 3e-7));
}

TEST_CASE("batch dims broadcast, and a vector's dim disappears") {
  const tg::Tensor a = tg::randint(-4, 5, {2, 1, 3, 4}, tg::float32);
  const tg::Tensor b = tg::randint(-4, 5, {5, 6, 4}, tg::float32).transpose(1, 2);
  const tg::Tensor expected = (a.unsqueeze(-1) * b.unsqueeze(1)).sum(-2);
  CHECK(tg::matmul(a, b).shape() == tg::Shape{2, 5, 3, 6});
  CHECK(tg::matmul(a, b).to_vector() == expected.to_vector());
  const tg::Tensor v = tg::tensor({1, 2, 3, 4});
  CHECK(tg::matmul(a, v).to_vector() == (a * v).sum(-1).to_vector());
  CHECK(tg::matmul(v, b).shape() == tg::Shape{5, 6});
  CHECK(tg::matmul(v, v).shape() == tg::Shape{});
}

TEST_CASE("a float32 product over millions of terms stays accurate") {
  constexpr int64_t length = 6'000'001;
  const tg::Tensor x = tg::full({length, 2}, 0.1);
  const tg::Tensor ones = tg::ones({length});
  CHECK_THAT(tg::matmul(ones, x).at({1}), WithinRel(length * double{0.1F}, 5e-6));
  CHECK_THAT(tg::matmul(ones * 0.1, ones).item(), WithinRel(length * double{0.1F}, 5e-6));

  const tg::Tensor whole = tg::randint(-4, 5, {40'001, 3});
  const tg::Tensor gram = (whole.unsqueeze(1) * whole.unsqueeze(2)).sum(0);
  CHECK(tg::matmul(whole.transpose(0, 1), whole).to_vector() == gram.to_vector());
}
