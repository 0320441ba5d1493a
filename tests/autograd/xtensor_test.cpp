// The opt-in bridge to xtensor.
#include <tapegrad/autograd/xtensor.hpp>
#include <tapegrad/tapegrad.hpp>

#include <utility>
#include <vector>

#include "support/catch.hpp"

namespace tg = tapegrad;

TEST_CASE("from_xtensor takes over a moved array's memory, and gradients flow") {
  xt::xarray<double> array{{1, 2, 3}, {4, 5, 6}};
  const double* elements = array.data();
  const tg::Tensor x = tg::from_xtensor(std::move(array)).requires_grad_();
  CHECK(x.span<double>().data() == elements);
  CHECK(x.shape() == tg::Shape{2, 3});
  (x * x).sum().backward();
  CHECK(x.grad().to_vector() == std::vector<double>{2, 4, 6, 8, 10, 12});
}

TEST_CASE("from_xtensor leaves an array that is not moved alone") {
  const xt::xtensor<std::int64_t, 1> labels{3, 1};
  const tg::Tensor x = tg::from_xtensor(labels);
  x.fill_(0);
  CHECK(x.dtype() == tg::int64);
  CHECK(labels(0) == 3);
}

TEST_CASE("as_xtensor shares a tensor's memory and keeps it alive") {
  tg::Tensor x = tg::tensor({{1, 2}, {3, 4}, {5, 6}}).slice(0, 1, 3);
  const auto view = tg::as_xtensor<float>(x);
  CHECK(view.data() == x.span<float>().data());
  x *= 10;
  x = tg::Tensor();
  const tg::Tensor reuses_free_memory = tg::zeros({3, 2});
  CHECK((view == xt::xarray<float>{{30, 40}, {50, 60}}));
}

TEST_CASE("rank 0 and empty arrays cross both ways") {
  CHECK(tg::as_xtensor<float>(tg::from_xtensor(xt::xarray<float>(7.0F)))() == 7);
  const tg::Tensor empty = tg::from_xtensor(xt::xarray<float>::from_shape({0, 3}));
  CHECK(empty.shape() == tg::Shape{0, 3});
  CHECK(tg::as_xtensor<float>(empty).size() == 0);
}

TEST_CASE("as_xtensor refuses another dtype, and data that is not contiguous") {
  const tg::Tensor x = tg::ones({2, 3});
  CHECK_THROWS_AS(tg::as_xtensor<double>(x), tg::Error);
  CHECK_THROWS_AS(tg::as_xtensor<float>(x.transpose(0, 1)), tg::Error);
}
