// Sums, means, maxima and minima, each with its backward rule.
#include <tapegrad/autograd/arithmetic.hpp>
#include <tapegrad/autograd/comparison.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/autograd/reductions.hpp>
#include <tapegrad/tensor/copy.hpp>
#include <tapegrad/tensor/reduce.hpp>

namespace tapegrad {
namespace {

constexpr int every_axis = -1;

// Gives a reduction's result, or its gradient, back the dim that was folded away, with size 1.
Tensor with_kept_dim(const Tensor& reduced, const Tensor& x, int axis) {
  return axis == every_axis || reduced.dim() == x.dim() ? reduced : reduced.unsqueeze(axis);
}

Tensor reduction_gradient(Fold fold, int axis, const Backward& pass) {
  const Tensor& x = pass.x[0];
  const Tensor g = with_kept_dim(pass.g, x, axis);
  if (fold == Fold::sum) return broadcast_to(g, x.shape());
  if (fold == Fold::mean) {
    return broadcast_to(g / (axis == every_axis ? x.numel() : x.size(axis)), x.shape());
  }
  // Tied extremes share the gradient evenly. A NaN equals nothing, and so gives 0 / 0 throughout.
  const Tensor is_extreme = eq(x, with_kept_dim(pass.y, x, axis));
  const Tensor ties = sum_to(is_extreme, g.shape());
  return where(is_extreme, g / ties, 0 / ties);
}

Tensor reduction(const char* op, Fold fold, const Tensor& x, int axis, Array&& value) {
  const bool reads_values = fold == Fold::max || fold == Fold::min;
  return record(
      op, std::move(value), {x}, reads_values ? Saves::inputs_and_output : Saves::nothing,
      [fold, axis](Backward& pass) { pass.give(0, reduction_gradient(fold, axis, pass)); });
}

Tensor fold_all(const char* op, Fold fold, const Tensor& x) {
  return reduction(op, fold, x, every_axis, reduce_all(op, fold, x.array()));
}

Shape reduced_shape(const Shape& shape, int axis, Flag keepdim) {
  return keepdim ? shape.with(axis, 1) : shape.without(axis);
}

Tensor fold_dim(const char* op, Fold fold, const Tensor& x, Integer dim, Flag keepdim) {
  const Shape& shape = x.shape();
  const int axis = shape.axis(op, dim);
  return reduction(
      op, fold, x, axis,
      reduce(op, fold, x.array(), around(shape, axis), reduced_shape(shape, axis, keepdim)));
}

}  // namespace

Tensor Tensor::sum() const { return fold_all("sum", Fold::sum, *this); }
Tensor Tensor::mean() const { return fold_all("mean", Fold::mean, *this); }
Tensor Tensor::max() const { return fold_all("max", Fold::max, *this); }
Tensor Tensor::min() const { return fold_all("min", Fold::min, *this); }

Tensor Tensor::sum(Integer dim, Flag keepdim) const {
  return fold_dim("sum", Fold::sum, *this, dim, keepdim);
}
Tensor Tensor::mean(Integer dim, Flag keepdim) const {
  return fold_dim("mean", Fold::mean, *this, dim, keepdim);
}
Tensor Tensor::max(Integer dim, Flag keepdim) const {
  return fold_dim("max", Fold::max, *this, dim, keepdim);
}
Tensor Tensor::min(Integer dim, Flag keepdim) const {
  return fold_dim("min", Fold::min, *this, dim, keepdim);
}

Tensor Tensor::argmax(Integer dim, Flag keepdim) const {
  const int axis = shape().axis("argmax", dim);
  return Tensor(
      tapegrad::argmax(array(), around(shape(), axis), reduced_shape(shape(), axis, keepdim)));
}

Tensor broadcast_to(const Tensor& x, const Shape& shape) {
  require_broadcasts_to("broadcast_to", x.shape(), shape);
  Array repeated("broadcast_to", shape, x.dtype());
  copy_into("broadcast_to", repeated, x.array());
  return record("broadcast_to", std::move(repeated), {x}, Saves::nothing,
                [](Backward& pass) { pass.give(0, pass.g); });  // `give` sums it
}

Tensor sum_to(const Tensor& x, const Shape& shape) {
  require_broadcasts_to("sum_to", shape, x.shape());
  const int rank = x.dim();
  const auto is_summed = [&](int dim) {
    return dim - rank < -shape.rank() || shape[dim - rank] == 1;
  };

  // Neighbouring dims that are all to be summed are summed as one.
  Array sums = x.array();
  for (int dim = 0; dim < rank; ++dim) {
    if (!is_summed(dim)) continue;
    Shape remaining = sums.shape();
    AroundAxis parts{.outer = around(remaining, dim).outer};
    for (; dim < rank && is_summed(dim); ++dim) parts.length *= std::exchange(remaining[dim], 1);
    parts.inner = around(remaining, dim - 1).inner;
    if (parts.length != 1) sums = reduce("sum_to", Fold::sum, sums, parts, remaining);
  }
  return record("sum_to", sums.reshaped(shape), {x}, Saves::nothing,
                [](Backward& pass) { pass.give(0, broadcast_to(pass.g, pass.x[0].shape())); });
}

}  // namespace tapegrad
