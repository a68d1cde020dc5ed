#include "support/pages.hpp"

#include <sys/mman.h>

#include <new>

namespace warpsim {

std::shared_ptr<std::byte> allocate_pages(std::size_t size, void* preferred) {
  void* pages =
      mmap(preferred, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  // Faulting in small pages can take longer than simulating the kernel that uses them.
  constexpr std::size_t kHugePage = 2 << 20;
  if (size >= kHugePage) madvise(pages, size, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(pages), [size](std::byte* start) { munmap(start, size); }};
}

std::shared_ptr<std::byte> allocate_small_pages(std::size_t size) {
  std::shared_ptr<std::byte> pages = allocate_pages(size);
  madvise(pages.get(), size, MADV_NOHUGEPAGE);
  return pages;
}

}  // namespace warpsim
