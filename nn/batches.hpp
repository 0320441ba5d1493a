// Shuffled mini-batches of inputs and targets.
#pragma once

#include <tapegrad/autograd/state.hpp>
#include <tapegrad/autograd/tensor.hpp>

#include <cstdint>
#include <iterator>

namespace tapegrad::nn {

/// Options of Batches.
struct BatchOptions {
  bool shuffle = true;
  bool drop_last = false;  ///< Leave out a last batch that is short.
};

/// Each loop over it is one epoch, in a new order: `for (auto [x, y] : batches)`.
/// After a load, the next loop finishes the epoch that was under way when it was saved.
class Batches : public Stateful {
 public:
  /// Matching rows of the inputs and the targets.
  struct Batch {
    Tensor x;
    Tensor y;
  };

  /// What a range-based `for` needs.
  struct Iterator {
    Batches* batches;
    Tensor order;
    std::int64_t index;

    Batch operator*() const;
    Iterator& operator++();
    bool operator==(std::default_sentinel_t /*end*/) const { return index >= batches->size(); }
  };

  Batches(const Tensor& x, const Tensor& y, std::int64_t batch_size, BatchOptions options = {});

  /// The number of batches in an epoch.
  [[nodiscard]] std::int64_t size() const;
  /// Starts an epoch.
  [[nodiscard]] Iterator begin();
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }

  [[nodiscard]] StateDict state_dict() const override;
  [[nodiscard]] Commit prepare_load(const StateDict& state) override;

 private:
  Tensor x_;
  Tensor y_;
  std::int64_t batch_size_;
  BatchOptions options_;
  Tensor order_;             // of the rows, in the latest epoch
  std::int64_t served_ = 0;  // batches handed out in that epoch; 0 once it is over
  bool resuming_ = false;
};

}  // namespace tapegrad::nn
