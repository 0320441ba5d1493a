// The memory that an array and its views share: a small header, and then the elements.
#pragma once

#include <tapegrad/tensor/counted.hpp>
#include <tapegrad/tensor/pool.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

namespace tapegrad {

// Whatever keeps borrowed memory alive.
using Owner = std::shared_ptr<void>;

class Buffer {
 public:
  ReferenceCount references;
  std::uint32_t version = 0;  // counts writes, so that backward notices a changed value

  static Counted<Buffer> allocate(std::size_t bytes) {
    const std::size_t total = sizeof(Buffer) + bytes + (bytes > cache_line ? cache_line : 0);
    return Counted(new (pool::allocate(total)) Buffer(total));
  }

  // A buffer with no elements of its own, which keeps the owner of other memory alive.
  static Counted<Buffer> holding(Owner owner);

  // Elements that fill more than a cache line start on one, so no SIMD load straddles two.
  void* elements() {
    auto* start = reinterpret_cast<std::byte*>(this + 1);
    if (total_bytes_ <= sizeof(Buffer) + cache_line) return start;
    return start + -reinterpret_cast<std::uintptr_t>(start) % cache_line;
  }

  static void destroy(Buffer* buffer) {
    if (buffer->total_bytes_ == 0) return destroy_holder(buffer);
    pool::release(buffer, buffer->total_bytes_);
  }

 private:
  static constexpr std::size_t cache_line = 64;

  explicit Buffer(std::size_t total_bytes) : total_bytes_(total_bytes) {}
  [[gnu::cold]] static void destroy_holder(Buffer* buffer);

  std::size_t total_bytes_;  // 0 in a buffer made by `holding`
};

}  // namespace tapegrad
