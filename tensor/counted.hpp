// A shared pointer whose count lives in the object, so that it is one word and one allocation.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace tapegrad {

using ReferenceCount = std::atomic<std::uint32_t>;

// T has a member `ReferenceCount references{1}` and a static function `destroy(T*)`.
// The static analyser cannot follow a count, and takes every release for the last.
// NOLINTBEGIN(clang-analyzer-cplusplus.NewDelete,clang-analyzer-cplusplus.NewDeleteLeaks)
template <class T>
class Counted {
 public:
  Counted() = default;
  explicit Counted(T* fresh) : object_(fresh) {}
  Counted(const Counted& other) : object_(other.object_) {
    if (object_) object_->references.fetch_add(1, std::memory_order_relaxed);
  }
  Counted(Counted&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Counted& operator=(Counted other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Counted() {
    if (!object_) return;
    // The only owner need not pay for an atomic subtraction.
    if (is_unique() || object_->references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
      T::destroy(object_);
    }
  }

  [[nodiscard]] T* get() const { return object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }
  [[nodiscard]] bool is_unique() const {
    return object_->references.load(std::memory_order_acquire) == 1;
  }

 private:
  T* object_ = nullptr;
};
// NOLINTEND(clang-analyzer-cplusplus.NewDelete,clang-analyzer-cplusplus.NewDeleteLeaks)

}  // namespace tapegrad
