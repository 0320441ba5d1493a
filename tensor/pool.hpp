// Each thread keeps the blocks that it frees, in one list for each size, and hands them out again.
// A training step asks for the same sizes as the step before, so a warm one calls no allocator.
#pragma once

#include <array>
#include <bit>
#include <cstddef>

namespace tapegrad::pool {

// The most that one thread keeps, in bytes.
inline constexpr std::size_t capacity = std::size_t{256} << 20;

struct SizeClass {
  std::size_t index;
  std::size_t bytes;
};

// Sizes are rounded up: to a multiple of 8 up to 256, and then to one of 8 steps in each doubling.
constexpr SizeClass size_class(std::size_t bytes) {
  if (bytes <= 256) [[likely]] {
    return {(bytes + 7) / 8, (bytes + 7) / 8 * 8};
  }
  const auto shift = static_cast<std::size_t>(std::bit_width(bytes - 1)) - 4;
  const std::size_t steps = ((bytes - 1) >> shift) + 1;
  return {8 * shift + steps - 16, steps << shift};
}

struct FreeBlock {
  FreeBlock* next;
};

struct Cache {
  std::size_t room = 0;  // stays 0 until the cache is opened, and again once its thread has ended
  std::array<FreeBlock*, size_class(std::size_t{1} << 63).index + 1> lists{};
};
inline constinit thread_local Cache cache;

[[gnu::cold]] void* allocate_from_system(std::size_t bytes);
[[gnu::cold]] void release_without_room(void* block, std::size_t bytes) noexcept;

// Throws Error if the memory cannot be had.
inline void* allocate(std::size_t bytes) {
  const SizeClass size = size_class(bytes);
  FreeBlock* block = cache.lists[size.index];
  if (block == nullptr) return allocate_from_system(size.bytes);
  cache.lists[size.index] = block->next;
  cache.room += size.bytes;
  return block;
}

// Any thread may release a block, with the size that it was asked for by.
inline void release(void* block, std::size_t bytes) noexcept {
  const SizeClass size = size_class(bytes);
  if (cache.room < size.bytes) return release_without_room(block, size.bytes);
  cache.room -= size.bytes;
  auto* freed = static_cast<FreeBlock*>(block);
  freed->next = cache.lists[size.index];
  cache.lists[size.index] = freed;
}

// `new` and `delete` of a class derived from this one go through the pool.
struct Pooled {
  static void* operator new(std::size_t bytes) {  // NOLINT(misc-new-delete-overloads)
    return allocate(bytes);
  }
  static void operator delete(void* block, std::size_t bytes) { release(block, bytes); }
};

}  // namespace tapegrad::pool
