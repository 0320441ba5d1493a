// Ops that take indices. They come in pairs: what one reads, the other adds back.
#include <tapegrad/autograd/indexing.hpp>
#include <tapegrad/autograd/record.hpp>
#include <tapegrad/tensor/indexing.hpp>

namespace tapegrad {
namespace {

Tensor index_add(const Tensor& x, int axis, const Tensor& indices, int64_t length) {
  return record("index_add", scatter_add(x.array(), axis, indices.array(), length), {indices, x},
                Saves::first_input,
                [axis](Backward& pass) { pass.give(1, pass.g.index_select(axis, pass.x[0])); });
}

}  // namespace

Tensor Tensor::index_select(Integer dim, const Tensor& indices) const {
  const int axis = shape().axis("index_select", dim);
  const int64_t length = shape()[axis];
  if (indices.dim() > 1) {
    fail("index_select", "the indices are ", indices.shape(), "; reshape them to a vector");
  }
  require_indices_below("index_select", "index", indices.array(), length);
  const auto rule = [=](Backward& pass) {
    const Tensor& chosen = pass.x[0];
    const Array* sum = chosen.numel() < length ? pass.sum_so_far(1) : nullptr;
    if (sum == nullptr) return pass.give(1, index_add(pass.g, axis, chosen, length));
    scatter_add_into(*sum, pass.g.array(), axis, chosen.array());
  };
  return record("index_select", gather(array(), axis, indices.array()), {indices, *this},
                Saves::first_input, rule);
}

Tensor pick(const Tensor& x, int axis, const Tensor& labels) {
  const int64_t length = x.shape()[axis];
  return record("pick", pick(x.array(), axis, labels.array()), {labels, x}, Saves::first_input,
                [=](Backward& pass) { pass.give(1, place(pass.g, axis, pass.x[0], length)); });
}

Tensor place(const Tensor& x, int axis, const Tensor& labels, int64_t length) {
  return record("place", place(x.array(), axis, labels.array(), length), {labels, x},
                Saves::first_input,
                [axis](Backward& pass) { pass.give(1, pick(pass.g, axis, pass.x[0])); });
}

}  // namespace tapegrad
