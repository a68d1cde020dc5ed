// Asks the host to start loading memory that will soon be used. A simulated GPU's state is far larger than
// the host's caches, and waiting for it a line at a time would take most of the run.
#pragma once

#include <cstddef>

namespace warpsim {

inline constexpr std::size_t kHostLineBytes = 64;

template <typename T>
inline void prefetch(const T* first, std::size_t count = 1) {
  const auto* bytes = reinterpret_cast<const char*>(first);
  for (std::size_t offset = 0; offset < count * sizeof(T); offset += kHostLineBytes) {
    __builtin_prefetch(bytes + offset);
  }
  asm volatile("");  // Or GCC takes a function that only prefetches to do nothing, and drops its calls.
}

}  // namespace warpsim
