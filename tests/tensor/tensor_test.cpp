// Making, reading, viewing, writing and printing tensors.
#include <tapegrad/tapegrad.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <sstream>
#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;
using tg::Shape;
using tg::Tensor;
using Values = std::vector<double>;

namespace {

Tensor counting(const Shape& shape) {
  return tg::arange(tg::zeros(shape).numel(), tg::float32).reshape(shape);
}

std::string printed(const Tensor& x) { return (std::ostringstream() << x).str(); }

template <class... Arguments>
constexpr bool sums_with = requires(Tensor x, Arguments... arguments) {
  x.sum(arguments...);
};
static_assert(sums_with<int> && sums_with<std::size_t, bool>);
static_assert(!sums_with<int, int> && !sums_with<double> && !sums_with<bool>);
static_assert(!std::is_assignable_v<Tensor, Tensor> && !std::is_convertible_v<Tensor, bool>);

}  // namespace

TEST_CASE("braces give their own shape, and float32 unless told otherwise") {
  CHECK(tg::tensor(2.5).shape() == Shape{});
  CHECK(tg::tensor({7}).shape() == Shape{1});
  CHECK(tg::tensor({}).shape() == Shape{0});
  CHECK(tg::tensor({{0}, {1}, {1}, {0}}).shape() == Shape{4, 1});
  CHECK(tg::tensor({{{1, 2.5F}}}).shape() == Shape{1, 1U, std::size_t{2}});
  CHECK(tg::tensor({1, 2}).dtype() == tg::float32);
  CHECK_THROWS_WITH(tg::tensor({{1, 2}, {3}}), ContainsSubstring("ragged"));
  CHECK_THROWS_WITH(tg::tensor({1, {2}}), ContainsSubstring("ragged"));
}

TEST_CASE("int64 keeps all its bits, and refuses fractions") {
  constexpr std::int64_t big = (std::int64_t{1} << 60) + 1;
  const Tensor x = tg::tensor({big, -3}, tg::int64);
  CHECK((x + big - 2.0).to_vector<std::int64_t>() ==
        std::vector<std::int64_t>{2 * big - 2, big - 5});
  CHECK(x.sum().span<std::int64_t>()[0] == big - 3);
  CHECK(tg::arange(big, big + 2).span<std::int64_t>()[1] == big + 1);
  CHECK(tg::tensor({1.9, -1.9}).to(tg::int64).to_vector() == Values{1, -1});
  CHECK_THROWS_WITH(x * 0.5, StartsWith("mul: an int64 tensor cannot hold 0.5"));
  CHECK_THROWS_WITH(x / 2, StartsWith("div: needs float32 or float64"));
  CHECK_THROWS_AS(tg::tensor({std::nan("")}).to(tg::int64), tg::Error);
  CHECK_THROWS_AS(x.requires_grad_(), tg::Error);
  CHECK_THROWS_WITH(x.to_vector<int>(), StartsWith("to_vector: element 0 is 1152921504606846977"));
  CHECK_THROWS_WITH(x.to_vector<std::uint64_t>(), StartsWith("to_vector: element 1 is -3"));
  CHECK(x.slice(0, 1, 2).to_vector<int>() == std::vector<int>{-3});
}

TEST_CASE("arange and linspace count as NumPy's do") {
  CHECK(tg::arange(3).dtype() == tg::int64);
  CHECK(tg::arange(5, 0, -2).to_vector() == Values{5, 3, 1});
  CHECK(tg::arange(0, 1, 0.25).to_vector() == Values{0, 0.25, 0.5, 0.75});
  CHECK(tg::arange(2, 2).numel() == 0);
  CHECK(tg::linspace(-1, 1, 5).to_vector() == Values{-1, -0.5, 0, 0.5, 1});
  CHECK(tg::linspace(0.1, 0.7, 7, tg::float64).at({-1}) == 0.7);
  CHECK(tg::linspace(3, 9, 1).item() == 3);
  CHECK(tg::linspace(0, 49, 50, tg::int64).to_vector() == tg::arange(50).to_vector());
  CHECK_THROWS_AS(tg::arange(0, 1, 0), tg::Error);
  CHECK_THROWS_AS(tg::arange(1, 0, 2), tg::Error);
  CHECK_THROWS_AS(tg::linspace(0, 1, -1), tg::Error);
}

TEST_CASE("from_vector takes the dtype of its elements") {
  CHECK(tg::from_vector(std::vector<float>{1, 2}, {2, 1}).dtype() == tg::float32);
  CHECK(tg::from_vector(Values{1, 2, 3, 4}, {-1, 2}).at({1, 0}) == 3);
  CHECK(tg::from_vector(std::vector<int>{1}).dtype() == tg::int64);
  CHECK_THROWS_WITH(tg::from_vector(Values{1, 2, 3}, {2, 2}),
                    StartsWith("from_vector: 3 elements"));
}

TEST_CASE("views share memory, and clones do not") {
  const Tensor x = counting({2, 3});
  const Tensor copy = x.clone();
  x.transpose(0, 1).slice(0, 1, 2).fill_(9);
  x.reshape({-1}).slice(0, -1, 100).detach() += 10;
  CHECK(x.to_vector() == Values{0, 9, 2, 3, 9, 15});
  CHECK(copy.to_vector() == Values{0, 1, 2, 3, 4, 5});
  CHECK(copy.transpose(0, 1).reshape({6}).to_vector() == Values{0, 3, 1, 4, 2, 5});
  CHECK(copy.unsqueeze(-1).squeeze(2).span<float>().data() == copy.span<float>().data());
  CHECK_THROWS_WITH(x.transpose(0, 1).span<float>(), ContainsSubstring("clone()"));
  CHECK_THROWS_AS(x.span<double>(), tg::Error);
}

TEST_CASE("a write that overlaps what it reads acts as if it had copied first") {
  const Tensor line = counting({100});
  line.slice(0, 1, 100).copy_(line.slice(0, 0, 99));
  CHECK(line.slice(0, 1, 100).to_vector() == counting({99}).to_vector());

  const Tensor square = counting({20, 20});
  const Tensor symmetric = square + square.transpose(0, 1);
  square += square.transpose(0, 1);
  CHECK(square.to_vector() == symmetric.to_vector());

  const Tensor rows = counting({3, 2}) + 1;
  rows /= rows.slice(0, 0, 1);
  CHECK(rows.to_vector() == Values{1, 1, 3, 2, 5, 3});
}

TEST_CASE("writes reach every kind of view") {
  const Tensor x = tg::zeros({3, 4, 5});
  const Tensor values = counting({5, 4, 3});
  x.transpose(0, 2).copy_(values);
  x.transpose(0, 2) *= 3;
  x.transpose(0, 2) -= values;
  CHECK(x.at({2, 1, 4}) == 2 * values.at({4, 1, 2}));
  CHECK(x.transpose(0, 2).to_vector() == (2 * values).to_vector());
  CHECK_THROWS_WITH(tg::zeros({3}) += tg::zeros({2, 3}), StartsWith("+=: shape [2, 3]"));
}

TEST_CASE("empty tensors flow through ops") {
  const Tensor none = tg::zeros({0, 3});
  CHECK((none + tg::ones({3})).shape() == Shape{0, 3});
  CHECK(none.sum(0).to_vector() == Values{0, 0, 0});
  CHECK(none.max(1).shape() == Shape{0});
  CHECK(std::isnan(none.mean().item()));
  CHECK(tg::matmul(none.transpose(0, 1), none).to_vector() == Values(9, 0));
  CHECK(tg::cat({none, tg::ones({1, 3})}, 0).sum().item() == 3);
  CHECK(tg::allclose(none, none));
  CHECK_THROWS_AS(none.max(), tg::Error);
}

TEST_CASE("allclose is relative to its second argument, and strict about infinities and NaN") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  CHECK(tg::allclose(tg::tensor({1000.005, infinity}), tg::tensor({1000, infinity})));
  CHECK_FALSE(tg::allclose(tg::tensor({1000.05}), tg::tensor({1000})));
  CHECK_FALSE(tg::allclose(tg::tensor({1}), tg::tensor({infinity})));
  CHECK_FALSE(tg::allclose(tg::tensor({std::nan("")}), tg::tensor({std::nan("")})));
}

TEST_CASE("printing shows rows, shape and dtype, and shortens a large tensor") {
  CHECK(printed(tg::tensor({{1, 2}, {3, 40}}, tg::int64)) ==
        "[[ 1,  2],\n [ 3, 40]]\n(int64 [2, 2])");
  CHECK(printed(tg::tensor(1.5).requires_grad_() * 2) == "3 (float32 [], from mul)");
  CHECK((std::ostringstream() << std::fixed << tg::tensor(2)).str() == "2.000000 (float32 [])");
  CHECK(printed(tg::zeros({1000, 1000})).size() < 500);
  CHECK_THAT(printed(tg::tensor({1e-9, 1})), ContainsSubstring("e-"));
}

TEST_CASE("bad input names the op and what it got") {
  const Tensor x = counting({2, 3});
  CHECK_THROWS_WITH(x + tg::ones({2}), StartsWith("add: shapes [2, 3] and [2] do not broadcast"));
  CHECK_THROWS_WITH(x * x.to(tg::float64), StartsWith("mul: got float32 and float64"));
  CHECK_THROWS_WITH(x.sum(2), StartsWith("sum: dim 2 is out of range for shape [2, 3]"));
  CHECK_THROWS_WITH(x.at({2, 0}), StartsWith("at: position [2, 0] is out of range"));
  CHECK_THROWS_WITH(x.item(), StartsWith("item: needs one element"));
  CHECK_THROWS_WITH(x.reshape({4, -1}), StartsWith("reshape: 6 elements"));
  CHECK_THROWS_WITH(x.reshape({-1, -1}), ContainsSubstring("more than one -1"));
  CHECK_THROWS_WITH(x.slice(1, 4, 5), StartsWith("slice: [4, 5) is out of range"));
  CHECK_THROWS_WITH(x.index_select(1, tg::tensor({3}, tg::int64)),
                    StartsWith("index_select: index 3"));
  CHECK_THROWS_WITH(tg::matmul(x, x), StartsWith("matmul: cannot multiply [2, 3] by [2, 3]"));
  CHECK_THROWS_WITH(tg::matmul(tg::ones({2, 1, 1}), tg::ones({3, 1, 1})),
                    StartsWith("matmul: cannot multiply [2, 1, 1] by [3, 1, 1]"));
  CHECK_THROWS_WITH(x.unsqueeze(3), EndsWith("shape [2, 3]; use a dim from -3 to 2"));
  CHECK_THROWS_WITH(tg::stack({x}, -4), EndsWith("shape [2, 3]; use a dim from -3 to 2"));
  CHECK_THROWS_WITH(tg::randperm(-1), StartsWith("randperm: got the count -1"));
  CHECK_THROWS_WITH(tg::cat({x, tg::ones({2, 2})}, 0), StartsWith("cat: got [2, 3] and [2, 2]"));
  CHECK_THROWS_WITH(Tensor() + x, ContainsSubstring("undefined"));
  CHECK_THROWS_AS(tg::set_num_threads(0), tg::Error);
}

TEST_CASE("a size that cannot be had is refused at once") {
  constexpr std::int64_t huge = std::int64_t{1} << 40;
  CHECK_THROWS_WITH(tg::zeros({-1}), ContainsSubstring("negative"));
  CHECK_THROWS_WITH(tg::zeros({huge, huge}), ContainsSubstring("overflows"));
  CHECK_THROWS_WITH(tg::zeros({0, huge, huge}), ContainsSubstring("overflows"));
  CHECK_THROWS_WITH(tg::zeros({huge}), StartsWith("zeros: cannot allocate"));
  CHECK_THROWS_WITH(tg::zeros({1 << 20, 1}) + tg::zeros({1 << 20}),
                    StartsWith("add: cannot allocate"));
  CHECK_THROWS_WITH(tg::zeros({1, 1, 1, 1, 1, 1, 1, 1, 1}), ContainsSubstring("at most 8 dims"));
}
