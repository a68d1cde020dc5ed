#include "support/arena.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "support/pages.hpp"

// It exists in an application that is built with a leak checker, which doesn't look for pointers in our
// pages. NOLINTNEXTLINE(*-reserved-identifier)
extern "C" [[gnu::weak, gnu::visibility("default")]] void __lsan_register_root_region(const void*,
                                                                                      std::size_t);

namespace warpsim {

void* Arena::do_allocate(std::size_t bytes, std::size_t alignment) {
  // The first chunk is too small for a huge page, which a small launch wouldn't be worth.
  constexpr std::size_t kFirstChunk = 1 << 20, kChunk = 32 << 20;
  const std::lock_guard lock(mutex_);
  if (std::align(alignment, bytes, free_, free_bytes_) == nullptr) {
    const std::size_t size = std::max(bytes, chunks_.empty() ? kFirstChunk : kChunk);
    free_ = chunks_.emplace_back(allocate_pages(size)).get();
    free_bytes_ = size;
    if (__lsan_register_root_region != nullptr) __lsan_register_root_region(free_, size);
  }
  void* const block = free_;
  free_ = static_cast<std::byte*>(block) + bytes;
  free_bytes_ -= bytes;
  return block;
}

void Arena::do_deallocate(void* block, std::size_t bytes, std::size_t) {
  const std::size_t page = sysconf(_SC_PAGESIZE);
  if (std::align(page, page, block, bytes) != nullptr) madvise(block, bytes / page * page, MADV_DONTNEED);
}

}  // namespace warpsim
