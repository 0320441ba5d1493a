// The pool's slow paths: asking the system for memory, and giving it back.
#include <tapegrad/tensor/error.hpp>
#include <tapegrad/tensor/pool.hpp>

#include <memory>
#include <new>
#include <utility>

#include <sys/mman.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

namespace tapegrad::pool {
namespace {

// A sanitizer must see every block freed, or it would miss a use after that.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr bool caching = false;
#else
constexpr bool caching = true;
#endif

constinit thread_local bool thread_has_ended = false;

void free_cached_blocks() {
  for (FreeBlock*& list : cache.lists) {
    while (list != nullptr) ::operator delete(std::exchange(list, list->next));
  }
}

// A tensor may outlive its thread's cache. Its blocks then go straight back to the system.
struct CloseAtThreadExit {
  ~CloseAtThreadExit() {
    free_cached_blocks();
    cache.room = 0;
    thread_has_ended = true;
  }
};

// Starts again with an empty cache, so that it comes to hold the sizes in use now.
void reopen() {
  if (!caching || thread_has_ended) return;
  thread_local const CloseAtThreadExit closer;
  free_cached_blocks();
  cache.room = capacity;
}

// A large block on 2 MB pages takes fewer faults to fill, and fewer address translations to read.
void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, block, bytes) != nullptr)
    madvise(block, bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace

void* allocate_from_system(std::size_t bytes) {
  void* block = ::operator new(bytes, std::nothrow);
  if (block == nullptr) {
    reopen();
    block = ::operator new(bytes, std::nothrow);
  }
  if (block == nullptr) {
    fail("allocate", "out of memory, asking for ", bytes, " bytes; use a smaller batch or model");
  }
  prefer_huge_pages(block, bytes);
  return block;
}

void release_without_room(void* block, std::size_t bytes) noexcept {
  if (bytes <= capacity) reopen();
  if (cache.room >= bytes) return release(block, bytes);
  ::operator delete(block);
}

}  // namespace tapegrad::pool
