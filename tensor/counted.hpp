// A shared pointer whose count lives in the object, so that it is one word and one allocation.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

namespace tapegrad {

// Atomic arithmetic is slow, so it is used only where another thread could be counting too.
class ReferenceCount {
 public:
  [[nodiscard]] bool is_one() const { return count_.load(std::memory_order_acquire) == 1; }

  void add() {
    if (is_only_thread()) [[likely]] {
      return change_alone(1);
    }
    count_.fetch_add(1, std::memory_order_relaxed);
  }

  // Returns whether that was the last reference.
  bool drop() {
    if (is_one()) return true;
    if (!is_only_thread()) [[unlikely]] {
      return count_.fetch_sub(1, std::memory_order_acq_rel) == 1;
    }
    change_alone(-1);
    return false;
  }

 private:
  static bool is_only_thread() {
#if __has_include(<sys/single_threaded.h>)
    return __libc_single_threaded != 0;
#else
    return false;
#endif
  }

  void change_alone(int by) {
    count_.store(count_.load(std::memory_order_relaxed) + by, std::memory_order_relaxed);
  }

  std::atomic<std::uint32_t> count_{1};
};

// T has a member `ReferenceCount references` and a static function `destroy(T*)`.
template <class T>
class Counted {
 public:
  Counted() = default;
  explicit Counted(T* fresh) : object_(fresh) {}
  Counted(const Counted& other) : object_(other.object_) {
    if (object_) object_->references.add();
  }
  Counted(Counted&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Counted& operator=(const Counted& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    *this = Counted(other);
    return *this;
  }
  Counted& operator=(Counted&& other) noexcept {
    const Counted replaced(std::exchange(object_, std::exchange(other.object_, nullptr)));
    return *this;
  }
  [[gnu::always_inline]] ~Counted() {
    if (object_ && object_->references.drop()) T::destroy(object_);
  }

  [[nodiscard]] T* get() const { return object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }
  [[nodiscard]] bool is_unique() const { return object_->references.is_one(); }

 private:
  T* object_ = nullptr;
};

}  // namespace tapegrad
