// An epoch is a permutation of the rows, cut into batches.
#include <tapegrad/autograd/creation.hpp>
#include <tapegrad/nn/batches.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace tapegrad::nn {

Batches::Batches(const Tensor& x, const Tensor& y, int64_t batch_size, BatchOptions options)
    : x_(x), y_(y), batch_size_(batch_size), options_(options) {
  if (x.dim() == 0 || y.dim() == 0 || x.size(0) != y.size(0)) {
    fail("Batches", "x is ", x.shape(), " but y is ", y.shape(), "; they need as many rows");
  }
  if (batch_size < 1) fail("Batches", "batch_size must be positive, but is ", batch_size);
  order_ = arange(x.size(0));
}

int64_t Batches::size() const {
  const int64_t rows = order_.numel();
  const bool has_short_batch = rows % batch_size_ != 0 && !options_.drop_last;
  return rows / batch_size_ + (has_short_batch ? 1 : 0);
}

Batches::Iterator Batches::begin() {
  if (!std::exchange(resuming_, false)) {
    served_ = 0;
    if (options_.shuffle) order_ = randperm(order_.numel());
  }
  Iterator before_first{this, order_, served_ - 1};
  return ++before_first;
}

Batches::Iterator& Batches::Iterator::operator++() {
  ++index;
  batches->served_ = index < batches->size() ? index + 1 : 0;
  return *this;
}

Batches::Batch Batches::Iterator::operator*() const {
  const int64_t start = index * batches->batch_size_;
  const Tensor rows = order.slice(0, start, start + batches->batch_size_);
  return {batches->x_.index_select(0, rows), batches->y_.index_select(0, rows)};
}

StateDict Batches::state_dict() const {
  return {{{"order", order_},
           {"served", tensor(served_, int64)},
           {"batch_size", tensor(batch_size_, int64)}}};
}

Stateful::Commit Batches::prepare_load(const StateDict& state) {
  check_layout(state, state_dict());
  const int64_t served = state.count("served");
  if (served > size() || (served > 0 && state.count("batch_size") != batch_size_)) {
    fail("Batches", "cannot resume after ", served, " batches of ", state.count("batch_size"),
         " rows in ", size(), " batches of ", batch_size_);
  }
  const Tensor order = state.tensors.at("order").clone();
  std::vector<int64_t> rows = order.to_vector<int64_t>();
  std::sort(rows.begin(), rows.end());
  if (rows != arange(order.numel()).to_vector<int64_t>()) {
    fail("Batches", "the saved order does not have each row once");
  }
  return [this, order, served] {
    if (options_.shuffle) order_ = order;
    served_ = served;
    resuming_ = served > 0;
  };
}

}  // namespace tapegrad::nn
