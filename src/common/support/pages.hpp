// Zeroed memory straight from the kernel, which costs nothing until it is touched.
#pragma once

#include <cstddef>
#include <memory>

namespace warpsim {

/// Aligned to a page. `preferred` is the address to use if it is free. Throws std::bad_alloc.
std::shared_ptr<std::byte> allocate_pages(std::size_t size, void* preferred = nullptr);
/// For a table of which little may ever be touched.
std::shared_ptr<std::byte> allocate_small_pages(std::size_t size);

}  // namespace warpsim
